#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include "harness/run/drivers/driver.hpp"

namespace clbench::drivers {

/// Returns Oclgrind if it is bundled or on PATH, with limits as high as real devices have. It is
/// not yet listed.
std::optional<Driver> installed_simulator();

/// Returns what is missing of Oclgrind and of clbench's plugin for it, or an empty string.
std::string simulator_problem();

/// Returns Oclgrind with the plugin, which takes its requests from `folder`. Both must be
/// installed.
Driver reference_simulator(const std::filesystem::path& folder);

}  // namespace clbench::drivers
