#pragma once

#include <algorithm>
#include <cmath>

#include "workloads/scalar.hpp"

namespace clbench {

/// The gap between neighbouring values of `type` at `value` (OpenCL 1.2, section 7.4).
inline double ulp_at(Scalar type, double value) {
  const int fraction_bits = type == Scalar::f16 ? 10 : type == Scalar::f32 ? 23 : 52;
  const int least_exponent = type == Scalar::f16 ? -14 : type == Scalar::f32 ? -126 : -1022;
  return std::ldexp(1.0, std::max(std::ilogb(value), least_exponent) - fraction_bits);
}

}  // namespace clbench
