// The numbers are those of <mach-o/loader.h>, <mach-o/fat.h> and <mach-o/nlist.h>, which only macOS
// has.

#include "harness/run/supervisor/apple/mach_o.hpp"

#include <fmt/format.h>
#include <boost/endian/conversion.hpp>
#include <cstring>

namespace clbench::supervisor {
namespace {

#ifdef __aarch64__
constexpr std::uint32_t own_processor = 0x0100000c;
#else
constexpr std::uint32_t own_processor = 0x01000007;
#endif

enum LoadCommand : std::uint32_t { lc_symtab = 0x2, lc_load_dylib = 0xc, lc_uuid = 0x1b };

}  // namespace

MachO::MachO(const std::filesystem::path& file) : file_(file, std::ios::binary | std::ios::ate) {
  size_ = static_cast<std::uint64_t>(std::max<std::streamoff>(file_.tellg(), 0));
  if (big_endian_word_at(0) == 0xcafebabe) {
    std::uint32_t part = 0;
    for (std::uint64_t i = 0; i < std::min(big_endian_word_at(4), 16U); ++i) {
      if (big_endian_word_at(8 + 20 * i) == own_processor) part = big_endian_word_at(16 + 20 * i);
    }
    start_ = part;
  }
  if (word_at(0) != 0xfeedfacf) return;
  std::uint64_t at = 32;
  for (std::uint32_t left = word_at(16), length = 0; left > 0 && (length = word_at(at + 4)) >= 8;
       --left, at += length) {
    const std::uint32_t command = word_at(at);
    if (command == lc_symtab) symbol_table_ = at;
    if (command == lc_load_dylib)
      libraries_.emplace_back(bytes_at(at, length).erase(0, word_at(at + 8)).c_str());
    if (command != lc_uuid) continue;
    for (const char byte : bytes_at(at + 8, 16))
      uuid_ += fmt::format("{:02x}", static_cast<std::uint8_t>(byte));
  }
}

bool MachO::exports(std::string_view function) {
  if (symbol_table_ == 0) return false;
  constexpr std::uint64_t entry_bytes = 16;
  constexpr char defined_and_external = 0x0f;
  const std::string symbols =
      bytes_at(word_at(symbol_table_ + 8), entry_bytes * word_at(symbol_table_ + 12));
  const std::string names = bytes_at(word_at(symbol_table_ + 16), word_at(symbol_table_ + 20));
  const std::string wanted = '_' + std::string(function);
  for (std::size_t at = 0; at < symbols.size(); at += entry_bytes) {
    std::uint32_t name = 0;
    std::memcpy(&name, &symbols[at], sizeof name);
    if (symbols[at + 4] == defined_and_external && name < names.size() && &names[name] == wanted)
      return true;
  }
  return false;
}

/// Returns no bytes unless all that are asked for lie in the file.
std::string MachO::bytes_at(std::uint64_t offset, std::uint64_t count) {
  if (start_ + offset + count > size_) return {};
  std::string bytes(count, '\0');
  file_.seekg(static_cast<std::streamoff>(start_ + offset));
  file_.read(bytes.data(), static_cast<std::streamsize>(count));
  return bytes;
}

std::uint32_t MachO::word_at(std::uint64_t offset) {
  std::uint32_t word = 0;
  const std::string bytes = bytes_at(offset, sizeof word);
  std::memcpy(&word, bytes.data(), bytes.size());
  return word;
}

std::uint32_t MachO::big_endian_word_at(std::uint64_t offset) {
  return boost::endian::endian_reverse(word_at(offset));
}

}  // namespace clbench::supervisor
