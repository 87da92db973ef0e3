#pragma once

#include <filesystem>
#include <set>
#include "harness/run/drivers/driver.hpp"

namespace clbench::drivers {

/// An OpenCL implementation among a program's `modules` that is not `driver`; empty if there is
/// none.
std::filesystem::path other_driver_among(const std::set<std::filesystem::path>& modules,
                                         const Driver& driver);

}  // namespace clbench::drivers
