#include "support/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "support/error.hpp"

namespace clbench {
namespace {

InputError errno_error(const std::filesystem::path& path, std::string_view action) {
  return InputError(fmt::format("{}: cannot {}: {}", path.string(), action,
                                std::generic_category().message(errno)));
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uintmax_t limit) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw InputError(fmt::format("{}: cannot read: {}", path.string(), error.message()));
  if (size > limit) {
    throw InputError(
        fmt::format("{}: {} bytes is over the limit of {}", path.string(), size, limit));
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
  if (text.find('\0') != std::string::npos) {
    throw InputError(fmt::format("{}: holds zero bytes; save it as UTF-8 text", path.string()));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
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

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent / "clbench-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw errno_error(parent, "make a temporary folder");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clbench
