#include "harness/judge/setup/paths.hpp"

#include <glob.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "support/text.hpp"

namespace clbench::setup {

namespace fs = std::filesystem;

std::string value_of(const Properties& variables, const std::string& name) {
  const auto found = variables.find(name);
  return found == variables.end() ? "" : found->second;
}

std::string expanded(const std::string& path, const Properties& environment) {
  if (!path.starts_with('$')) return path;
  const std::size_t end = std::min(path.find('/'), path.size());
  const std::string value = value_of(environment, path.substr(1, end - 1));
  return value.empty() ? "" : value + path.substr(end);
}

std::vector<fs::path> matching_files(const std::vector<std::string>& patterns, const fs::path& root,
                                     const Properties& environment) {
  Properties escaped = environment;
  for (auto& [name, value] : escaped) value = glob_escaped(value);
  std::vector<fs::path> files;
  for (const std::string& pattern : patterns) {
    const std::string whole = pattern.starts_with('/') ? glob_escaped(root / "") + pattern.substr(1)
                                                       : expanded(pattern, escaped);
    glob_t matches{};
    if (glob(whole.c_str(), 0, nullptr, &matches) == 0)
      files.insert(files.end(), matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    globfree(&matches);
  }
  return files;
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return error ? path : real;
}

bool is_present(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

std::string start_of(const fs::path& file, std::size_t limit) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return {};
  // The files of /proc claim to be empty.
  constexpr std::uintmax_t page = 4096;
  std::string text(std::min<std::uintmax_t>(limit, std::max(page, fs::file_size(file, absent))), 0);
  std::ifstream stream(file, std::ios::binary);
  stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(static_cast<std::size_t>(stream.gcount()));
  return text;
}

std::vector<std::vector<std::string>> read_notes(const fs::path& file) {
  std::vector<std::vector<std::string>> notes;
  std::ifstream stream(file, std::ios::binary);
  for (std::string note; std::getline(stream, note, '\0');) {
    std::istringstream fields(note);
    for (std::string& field : notes.emplace_back(4)) std::getline(fields, field, '\x1f');
  }
  return notes;
}

}  // namespace clbench::setup
