#pragma once

#include <optional>

#include "plans/plan.hpp"
#include "workloads/piglit/entries.hpp"

namespace clbench::workloads::piglit {

inline constexpr std::size_t max_arguments = 1024;
inline constexpr std::uint64_t max_buffer_elements = std::uint64_t{1} << 36;

/// `float4`, `uchar`.
struct VectorType {
  Scalar scalar = Scalar::i32;
  std::size_t lanes = 1;

  /// A vector of three takes the room of four.
  std::size_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  std::size_t bytes() const { return stored_lanes() * size_of(scalar); }
};

/// One `arg_in` or `arg_out`.
struct TestArgument {
  enum class Kind { value, buffer, image, sampler };
  enum class Fill { listed, random, null };

  std::size_t line = 0;
  std::size_t index = 0;
  Kind kind = Kind::value;
  VectorType type;
  std::size_t length = 1;  ///< in vectors
  Fill fill = Fill::listed;
  Bytes pattern;  ///< the listed values as the device stores them; it repeats to fill `length`
  Tolerance tolerance;
  ImageShape image;
  Sampler sampler;

  std::size_t bytes() const { return length * type.bytes(); }
};

/// Throws LineError.
TestArgument parse_argument(const Entry& entry);

}  // namespace clbench::workloads::piglit
