#include "support/compress.hpp"

#include <zstd.h>
#include "support/error.hpp"

namespace clbench {

std::string compressed(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return frame.substr(0, size);
}

std::string decompressed(std::string_view frame, std::size_t limit) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  std::string bytes(size <= limit ? size : 0, '\0');
  if (size > limit ||
      ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size)
    throw InputError("compressed data is damaged or too large");
  return bytes;
}

}  // namespace clbench
