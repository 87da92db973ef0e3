#pragma once

#include <vector>

#include "harness/config/settings.hpp"

namespace clbench {

/// The cases of `[[case]]`, `[[kernels]]` and `[[command]]`. A command's case has the workload
/// "command" and the parameter "name". Throws InputError, with the place, for impossible
/// parameters, a pattern that matches no file, or two files with one stem.
std::vector<Case> user_cases(const Settings& settings);

}  // namespace clbench
