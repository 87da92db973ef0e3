#pragma once

#include <CL/cl_half.h>

#include <cstdint>

#include "plans/scalar.hpp"

namespace clbench {

/// OpenCL C's `half` as the host stores it.
struct HostHalf {
  HostHalf() = default;
  explicit HostHalf(double number) : bits(cl_half_from_double(number, CL_HALF_RTE)) {}
  explicit operator double() const { return cl_half_to_float(bits); }

  cl_half bits = 0;
};

/// `function(T{})`, where T is the host's type for `type`.
template <class Function>
auto with_host_type(Scalar type, Function&& function) {
  // clang-format off
  switch (type) {
    case Scalar::i8: return function(std::int8_t{});
    case Scalar::u8: return function(std::uint8_t{});
    case Scalar::i16: return function(std::int16_t{});
    case Scalar::u16: return function(std::uint16_t{});
    case Scalar::i32: return function(std::int32_t{});
    case Scalar::u32: return function(std::uint32_t{});
    case Scalar::i64: return function(std::int64_t{});
    case Scalar::u64: return function(std::uint64_t{});
    case Scalar::f16: return function(HostHalf{});
    case Scalar::f32: return function(float{});
    case Scalar::f64: break;
  }
  // clang-format on
  return function(double{});
}

}  // namespace clbench
