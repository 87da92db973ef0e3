#pragma once

#include <optional>
#include "harness/run/drivers/driver.hpp"
#include "plans/device_pool.hpp"

namespace clbench::drivers {

/// Oclgrind where it is installed, with limits as high as real devices have. It is not yet listed.
std::optional<Driver> installed_simulator();

/// The simulator, set to look for more. Such checks are sound only on code that is not optimised.
Driver with_checks(Driver simulator, CheckLevel checks);

inline constexpr const char* simulator_advice =
    "Oclgrind is not installed (on Debian, `apt install oclgrind`)";

}  // namespace clbench::drivers
