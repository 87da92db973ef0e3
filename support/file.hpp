#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace clbench {

/// The largest file that a user may give: twenty times piglit's largest test.
inline constexpr std::uintmax_t max_input_bytes = std::uintmax_t{64} << 20;

/// A file's bytes. Throws InputError if it cannot be read or is larger than `limit`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t limit = max_input_bytes);

/// A text file as an editor saved it, less its byte-order mark, and with LF ending its lines.
/// Throws InputError as read_file does, and for UTF-16 or binary content.
std::string read_text(const std::filesystem::path& path, std::uintmax_t limit = max_input_bytes);

/// Replaces the file, making its folder if needed. Throws InputError if it cannot.
void write_file(const std::filesystem::path& path, std::string_view content);

/// `path` with the home folder in place of a leading `~`.
std::string with_home(const std::string& path);

/// `folder`/`name`, for a name from outside, which cannot lead out of the folder.
std::filesystem::path path_within(std::filesystem::path folder, const std::string& name);

/// Gives the owner every right to each folder in the tree. It follows no link.
void make_writable(const std::filesystem::path& folder);

/// Removes what it can of the tree, read-only folders too.
void remove_tree(const std::filesystem::path& folder);

/// Differs once the file that `path` leads to is written, replaced or removed.
struct FileStamp {
  explicit FileStamp(const std::filesystem::path& path);
  bool operator==(const FileStamp&) const = default;

  std::uint64_t inode = 0;  ///< 0 if there is no such file
  std::int64_t bytes = 0;
  std::filesystem::file_time_type written;
};

/// A new private folder, removed with all that it holds when this goes.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::filesystem::path& parent);
  /// Under TMPDIR.
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clbench
