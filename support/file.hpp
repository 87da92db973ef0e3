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

/// A new private folder, removed with all that it holds when this goes.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clbench
