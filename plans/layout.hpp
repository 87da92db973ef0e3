#pragma once

#include <cstddef>
#include <vector>
#include "plans/scalar.hpp"

namespace clbench {

struct Field {
  std::size_t offset = 0;
  Scalar type = Scalar::u8;
};

/// The numbers in each element of an array, in order. Any other byte is padding.
struct Layout {
  std::vector<Field> fields{{}};
  std::size_t stride = 1;

  static Layout of(Scalar type) { return {{{0, type}}, size_of(type)}; }

  /// Calls `visit(offset, type)` for each number that lies within `bytes` from `start`. The offset
  /// counts from there.
  template <class Visit>
  void for_each(std::size_t start, std::size_t bytes, Visit visit) const {
    for (std::size_t element = start - start % stride; element < start + bytes; element += stride) {
      for (const Field& field : fields) {
        const std::size_t at = element + field.offset;
        if (at >= start && at + size_of(field.type) <= start + bytes) visit(at - start, field.type);
      }
    }
  }
};

}  // namespace clbench
