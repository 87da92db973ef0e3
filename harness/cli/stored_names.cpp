#include "harness/cli/stored_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::cli {

void require_matches(std::string_view flag, const std::vector<std::string>& globs,
                     const std::vector<std::string>& names) {
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(names, [&](const auto& name) { return glob_matches(glob, name); })) {
      throw InputError(
          fmt::format("{} '{}' matches no stored result{}", flag, glob, did_you_mean(glob, names)));
    }
  }
}

void require_stored(const store::Store& store, const std::vector<std::string>& drivers,
                    const std::vector<std::string>& cases) {
  std::vector<std::string> names;
  std::vector<std::string> ids;
  for (const Series& series : store.listed_series()) {
    names.push_back(series.device.driver);
    ids.push_back(series.case_id);
  }
  require_matches("--driver", drivers, names);
  require_matches("--case", cases, ids);
}

std::string file_flags(const Invocation& invocation) {
  std::string flags;
  const auto add = [&](const char* flag, const std::filesystem::path& file, const char* usual) {
    if (file.empty()) return;
    const std::filesystem::path whole = std::filesystem::absolute(file).lexically_normal();
    if (whole != std::filesystem::absolute(usual))
      flags += fmt::format(" {} {}", flag, shell_quoted(whole.string()));
  };
  add("--config", invocation.settings.file, "bench.toml");
  add("--db", invocation.database, "bench.db");
  return flags;
}

}  // namespace clbench::cli
