#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clbench::setup {

/// One call of dlopen.
struct Opening {
  std::string name;
  std::string path;  ///< The file that the name led to, or "" if it led to none.
  bool succeeded = false;
  std::string missing;    ///< The library that was not found: this one, or one that it needs.
  std::string needed_by;  ///< The file that asked for `missing`.
  std::string error;      ///< A symbol or a version that was not found.
  std::string lacking;    ///< The file that `error` is about.
};

/// What glibc's dynamic linker did in a process. It shows the failures that loaders and drivers
/// pass over in silence.
struct LinkerLog {
  std::vector<Opening> openings;
  std::set<std::string> loaded;

  /// The last opening of this name, or null.
  const Opening* opening_of(const std::string& name) const;
  /// The loaded files whose names, without their folders, match the pattern.
  std::vector<std::string> loaded_like(const std::string& pattern) const;
};

/// The value of LD_DEBUG under which the linker writes such a log.
inline constexpr const char* linker_log_topics = "files,libs";

LinkerLog parse_linker_log(std::string_view text);

}  // namespace clbench::setup
