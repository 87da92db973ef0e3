#pragma once

#include "results/target.hpp"
#include "results/workaround.hpp"

namespace clbench::workaround {

/// Returns the build options and documented variables that are worth trying on a driver. A variable
/// that a cached kernel would outlive comes with the one that turns that cache off.
std::vector<Workaround> switches_for(const DriverBuild& driver);

/// Returns the settings, as "NAME=value", that each turn off one part of the platform's compiler,
/// the smallest part first. The fuzzer tells bugs apart by the first that cures them.
std::vector<std::string> diagnostic_settings_for(const std::string& platform);

/// Returns the variable of a setting such as "NAME=value".
std::pair<std::string, std::string> variable_of(std::string_view setting);

}  // namespace clbench::workaround
