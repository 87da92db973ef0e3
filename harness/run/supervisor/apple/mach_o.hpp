#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace clbench::supervisor {

/// A 64-bit Mach-O file; of a universal one, the part for this processor. Any other file gives
/// empty answers.
class MachO {
 public:
  explicit MachO(const std::filesystem::path& file);

  /// Returns the file's LC_UUID, in hexadecimal.
  const std::string& uuid() const { return uuid_; }
  /// Returns the install names of the libraries that the file links to.
  const std::vector<std::string>& libraries() const { return libraries_; }
  bool exports(std::string_view function);

 private:
  std::string bytes_at(std::uint64_t offset, std::uint64_t count);
  std::uint32_t word_at(std::uint64_t offset);
  std::uint32_t big_endian_word_at(std::uint64_t offset);

  std::ifstream file_;
  std::uint64_t size_ = 0;
  std::uint64_t start_ = 0;         ///< of this processor's part
  std::uint64_t symbol_table_ = 0;  ///< the offset of LC_SYMTAB; 0 for none
  std::string uuid_;
  std::vector<std::string> libraries_;
};

}  // namespace clbench::supervisor
