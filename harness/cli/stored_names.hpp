#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clbench {

/// Throws InputError, with a suggestion, for a glob given to `flag` that matches none of `names`.
void require_matches(std::string_view flag, const std::vector<std::string>& globs,
                     const std::vector<std::string>& names);

}  // namespace clbench
