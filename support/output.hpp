#pragma once

// The rule for everything that a command writes where the user says: clbench replaces only what it
// wrote itself as the same kind of thing, never with an emptier result, and keeps the file's mode.
// Anything else is refused with an InputError, before the command starts its work.

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clbench {

/// Throws InputError unless `file` can be written, and is absent, empty, or a regular file that
/// `is_ours` accepts. `kind` completes the words "it is not", as in "a recording".
void require_replaceable(const std::filesystem::path& file, std::string_view kind,
                         const std::function<bool(const std::filesystem::path&)>& is_ours);

/// Has `write` make a draft beside the file, and moves the finished draft into its place. The file
/// keeps its mode, and a link to it stays a link. If `write` throws, the file is unchanged.
void replace_file(const std::filesystem::path& file,
                  const std::function<void(const std::filesystem::path& draft)>& write);

enum class OutputKind {
  bug_report,         ///< It never replaces a shrunk bug report, which holds more work.
  shrunk_bug_report,  ///< It may also replace a bug report.
  web_report,
  fuzz_findings,
  dump,          ///< The outputs of one case on one device.
  program_files  ///< The files that a failing program left.
};

/// A folder that a command writes files into. The user's own files may lie in it too.
///
/// The file `.clbench-files` in the folder lists the kind and the checksum of each file that
/// clbench wrote, so a file that the user has edited since counts as the user's. Files of releases
/// that kept no list are recognised by their content. The methods are for one thread at a time.
class OutputFolder {
 public:
  /// Writes nothing. Throws InputError if the folder cannot be written, or if it holds a file that
  /// is not clbench's under a name that this kind of output uses.
  OutputFolder(std::filesystem::path folder, OutputKind kind);

  const std::filesystem::path& path() const { return folder_; }

  /// Throws as write() would. It lets a command check names that only the command knows.
  void require_writable(const std::string& name, std::string_view content) const;

  /// Writes the file whole, with any folders that its name holds, and returns its path. The name
  /// cannot lead out of the folder. A file that already has this content is accepted.
  std::filesystem::path write(const std::string& name, std::string_view content);

  /// Removes the files of this kind that earlier commands wrote, this object did not write again,
  /// and nobody has edited. Call it last, and only if the new output stands for all of the old.
  void remove_outdated();

 private:
  struct Version {
    std::string kind;
    std::string checksum;
  };

  void read_list();
  void start_list();
  bool is_ours(const std::string& name) const;
  void require_ours(const std::string& name) const;

  std::filesystem::path folder_;
  OutputKind kind_;
  std::map<std::string, std::vector<Version>> listed_;  ///< by name, the oldest version first
  std::set<std::string> written_;
};

}  // namespace clbench
