#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace clbench {

/// Headers that are in no file, by the names that include them.
using Headers = std::map<std::string, std::string>;

/// Returns `source` with the text of each header that it includes from `file`'s folder or from an
/// `-I` folder of `options`, which is relative to that one. A plan then holds all of its code: its
/// fingerprint follows the headers, and its reproducer needs none. Other includes are left to the
/// compiler. Throws InputError if the result is too large or too deeply nested.
std::string with_headers(std::string_view source, const std::filesystem::path& file,
                         std::string_view options, const Headers& given = {});

struct WholeSource {
  std::string text;
  /// A macro names a header, and which one it names depends on a condition.
  bool lacks_header = false;
};

/// Does as with_headers does, and also takes in the headers that macros name. Kernel tests do
/// without that, so that their fingerprints stay as they were released.
WholeSource whole_source(std::string_view source, const std::filesystem::path& file,
                         std::string_view options, const Headers& given = {});

/// Returns the whole source of a program that this process is about to build.
WholeSource source_as_built(std::string_view source, std::string_view options,
                            const Headers& given = {});

/// Returns the build options less each `-I` and its folder.
std::string without_include_folders(std::string_view options);

}  // namespace clbench
