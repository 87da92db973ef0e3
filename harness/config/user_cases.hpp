#pragma once

#include <vector>

#include "harness/config/settings.hpp"

namespace clbench::config {

Case command_case(const CommandSettings& entry);

/// Returns the cases of `[[case]]`, `[[kernels]]`, `[[recordings]]` and `[[command]]`. Throws
/// InputError, with the place, for impossible parameters, a pattern that matches no file, or two
/// files with one stem.
std::vector<Case> user_cases(const Settings& settings);

/// Returns the built-in cases and then the user's, which replace any of the same id.
std::vector<Case> all_cases(const Settings& settings);

}  // namespace clbench::config
