#include "harness/cli/stored_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {

void require_matches(std::string_view flag, const std::vector<std::string>& globs,
                     const std::vector<std::string>& names) {
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(names, [&](const auto& name) { return glob_matches(glob, name); })) {
      throw InputError(
          fmt::format("{} '{}' matches no stored result{}", flag, glob, did_you_mean(glob, names)));
    }
  }
}

}  // namespace clbench
