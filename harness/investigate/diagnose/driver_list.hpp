#pragma once

#include <string>
#include <string_view>

#include "harness/config/settings.hpp"
#include "harness/judge/setup/facts.hpp"

namespace clbench::diagnose {

/// The first line of the text that driver_list returns.
inline constexpr std::string_view driver_list_heading =
    "# The drivers that bench diagnose found.\n";

/// A bench.toml with the settings' drivers, and every other one that the doctor saw offer a device.
/// The program's own driver is thus among them, even if only its own loader knows of it.
std::string driver_list(const config::Settings& settings, const setup::Facts& facts);

}  // namespace clbench::diagnose
