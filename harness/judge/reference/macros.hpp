#pragma once

#include <map>
#include <string>
#include "plans/device_pool.hpp"

namespace clbench::referee {

/// The values of predefined macros, by name.
using Macros = std::map<std::string, std::string>;

/// Returns the directives that turn the macros `from` into the macros `to`.
std::string macro_directives(const Macros& from, const Macros& to);

/// Whether the source may test or use a macro that the implementation defines.
bool tests_macros(const Program& program);

/// Asks a device's compiler and Oclgrind's how they define the macros that the program could test.
/// Returns the directives under which Oclgrind selects the same source as the device.
std::string macros_as_on(DevicePool& pool, const PoolDevice& device, Program program);

}  // namespace clbench::referee
