#pragma once

#include <vector>

#include "harness/run/drivers/driver.hpp"

namespace clbench::drivers {

/// The drivers that the settings name or, if they name none, every installed one. None has been
/// loaded, so none has devices yet; one whose files are missing has a problem.
std::vector<Driver> find_drivers(const config::Settings& settings);

/// The inherited variables that change what a driver does, and so belong to its build.
Properties inherited_settings();

/// What to tell a user for whom find_drivers finds nothing.
inline constexpr const char* no_driver_advice =
    "no OpenCL driver is installed: the loader alone runs nothing, and its vendors folder has no "
    ".icd file. Install one (on Debian, `apt install pocl-opencl-icd`), or name one in a "
    "[[driver]] entry";

}  // namespace clbench::drivers
