#include "workloads/dump/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "support/file.hpp"

namespace clbench::workloads {

void write_npy(const std::filesystem::path& file, Scalar type,
               const std::vector<std::size_t>& shape, std::span<const std::uint8_t> values) {
  // The magic string, the version and the header's length; the values start at a multiple of 64.
  constexpr std::size_t preamble = 10;
  constexpr std::size_t alignment = 64;
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},)}}",
                                   std::endian::native == std::endian::little ? '<' : '>',
                                   is_floating(type)                  ? 'f'
                                   : c_name_of(type).starts_with('u') ? 'u'
                                                                      : 'i',
                                   size_of(type), fmt::join(shape, ", "));
  header.append(alignment - 1 - (preamble + header.size()) % alignment, ' ').push_back('\n');

  std::string content = "\x93NUMPY";
  content += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  content += header;
  content += chars_of(values);
  write_file(file, content);
}

}  // namespace clbench::workloads
