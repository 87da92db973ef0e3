#include "harness/investigate/repro/local_paths.hpp"

#include "results/report/markdown.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>

namespace clbench::repro {
namespace {

bool starts_path(std::string_view before) {
  if (before.empty() || before.ends_with("-I") || before.ends_with("-L")) return true;
  return std::string_view(" \t\n'\"`=:,;(<[").find(before.back()) != std::string_view::npos;
}

bool is_systems(std::string_view path) {
  return std::ranges::any_of(
      std::array{"//", "/usr/", "/lib/", "/lib64/", "/bin/", "/etc/", "/dev/", "/proc/", "/sys/"},
      [&](const char* folder) { return path.starts_with(folder); });
}

}  // namespace

std::string without_local_paths(std::string markdown,
                                const std::vector<std::filesystem::path>& folders) {
  // These are known whole, spaces and all.
  for (const std::filesystem::path& folder : folders) {
    if (!folder.parent_path().has_relative_path()) continue;
    for (const std::string& spelling : {folder.string(), report::markdown_text(folder.string())}) {
      boost::replace_all(markdown, spelling + "/", "./");
    }
  }
  std::string text;
  for (std::string_view rest = markdown; !rest.empty();) {
    if (!rest.starts_with('/') || !starts_path(text)) {
      text += rest.front();
      rest.remove_prefix(1);
      continue;
    }
    const bool quoted = text.ends_with('\'') || text.ends_with('"');
    const std::string_view path =
        rest.substr(0, rest.find_first_of(quoted ? "\n'\"`:" : " \t\n'\"`:,;)"));
    const std::size_t name = path.rfind('/');
    text +=
        name == 0 || is_systems(path) ? std::string(path) : "..." + std::string(path.substr(name));
    rest.remove_prefix(path.size());
  }
  return text;
}

}  // namespace clbench::repro
