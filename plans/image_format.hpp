#pragma once

#include <optional>
#include "plans/plan.hpp"

namespace clbench {

/// How an image's pixels lie in memory.
struct PixelFormat {
  Scalar channel = Scalar::u8;  ///< or the whole pixel, if that is packed
  std::size_t bytes = 0;
  bool normalized = false;  ///< its integers stand for fractions, to which a write is rounded
  bool packed = false;
};

/// Nothing for a format that is not known here.
std::optional<PixelFormat> pixel_format_of(const ImageShape& image);

}  // namespace clbench
