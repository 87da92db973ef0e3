#include "support/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include <sys/stat.h>
#include <unistd.h>
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

InputError errno_error(const std::filesystem::path& path, std::string_view action) {
  return InputError(fmt::format("{}: cannot {}: {}", path.string(), action,
                                std::generic_category().message(errno)));
}

std::filesystem::path temporary_root() {
  const char* named = std::getenv("TMPDIR");
  if (named == nullptr || *named == '\0') return "/tmp";
  if (access(named, W_OK | X_OK) != 0) throw errno_error(named, "use it as TMPDIR");
  return named;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uintmax_t limit) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw InputError(fmt::format("{}: cannot read: {}", path.string(), error.message()));
  if (size > limit) {
    throw InputError(fmt::format("{}: the file has {} bytes, which is over the limit of {}",
                                 path.string(), size, limit));
  }
  std::ifstream in(path, std::ios::binary);
  if (!in) throw errno_error(path, "read");
  std::string content(size, '\0');
  in.read(content.data(), static_cast<std::streamsize>(size));
  if (in.bad()) throw errno_error(path, "read");
  content.resize(static_cast<std::size_t>(in.gcount()));
  return content;
}

std::string read_text(const std::filesystem::path& path, std::uintmax_t limit) {
  std::string text = read_file(path, limit);
  if (text.starts_with("\x03\x02\x23\x07") || text.starts_with("\x07\x23\x02\x03")) {
    throw InputError(path.string() +
                     ": this is a SPIR-V module, where source text is needed; a kernel test names "
                     "one with program_binary_file");
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(
        fmt::format("{}: the file holds NUL bytes; save it as UTF-8 text", path.string()));
  }
  text = without_byte_order_mark(text);
  // Lines may end in CR LF, or in CR alone.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  std::error_code ignored;  // Opening the file reports the same fault, with its name.
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::ofstream out(path, std::ios::binary);
  out.write(content.data(), static_cast<std::streamsize>(content.size()));
  out.close();
  if (!out) throw errno_error(path, "write");
}

std::string with_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home != nullptr && (path == "~" || path.starts_with("~/")) ? home + path.substr(1) : path;
}

std::filesystem::path path_within(std::filesystem::path folder, const std::string& name) {
  for (const auto& part : std::filesystem::path(name.c_str()).relative_path())
    folder /= part == ".." ? "__" : part;
  return folder;
}

void make_writable(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!is_directory(symlink_status(folder, ignored))) return;
  permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored))
    make_writable(*entry);
}

void remove_tree(const std::filesystem::path& folder) {
  std::error_code failed;
  remove_all(folder, failed);
  if (!failed) return;
  make_writable(folder);
  remove_all(folder, failed);
}

FileStamp::FileStamp(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return;
  std::error_code gone;
  inode = status.st_ino;
  bytes = status.st_size;
  written = last_write_time(path, gone);
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent / "clbench-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw errno_error(parent, "make a temporary folder");
  path_ = name;
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder(temporary_root()) {}

TemporaryFolder::~TemporaryFolder() { remove_tree(path_); }

}  // namespace clbench
