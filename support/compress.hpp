#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace clbench {

/// One zstd frame.
std::string compressed(std::string_view bytes);

/// Throws InputError if `frame` is damaged, or holds more than `limit` bytes.
std::string decompressed(std::string_view frame, std::size_t limit);

}  // namespace clbench
