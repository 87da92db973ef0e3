#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "workloads/device_facts.hpp"
#include "workloads/plan.hpp"

namespace clbench {

/// Element `index` of a buffer of random floats or doubles, exactly as the device gets it.
inline double random_real(const Random& random, std::size_t index) {
  const double drawn =
      random.low + (random.high - random.low) * random_fraction(random.seed, index);
  return random.type == Scalar::f32 ? static_cast<float>(drawn) : drawn;
}

/// The gap between neighbouring values of `type` at `value` (OpenCL 1.2, section 7.4).
inline double ulp_at(Scalar type, double value) {
  const int fraction_bits = type == Scalar::f16 ? 10 : type == Scalar::f32 ? 23 : 52;
  const int least_exponent = type == Scalar::f16 ? -14 : type == Scalar::f32 ? -126 : -1022;
  return std::ldexp(1.0, std::max(std::ilogb(value), least_exponent) - fraction_bits);
}

/// The largest relative error of one addition or multiplication of floats or doubles.
inline double unit_roundoff(Scalar type, const DeviceFacts& device) {
  if (type == Scalar::f64) return 0x1p-53;
  // The embedded profile may round floats towards zero.
  return device.profile == "EMBEDDED_PROFILE" ? 0x1p-23 : 0x1p-24;
}

/// The most by which a device's sum can differ from the host's, as a share of the sum of its terms'
/// magnitudes. No term is rounded more than `depth` times on the device, nor more than `host_depth`
/// times in the host's long doubles, whose result is then rounded to a double.
inline double sum_error_bound(double roundoff, std::size_t depth, std::size_t host_depth) {
  const double host_roundoff = std::numeric_limits<long double>::epsilon() / 2;
  return std::expm1(static_cast<double>(depth) * roundoff +
                    static_cast<double>(host_depth) * host_roundoff + 0x1p-53);
}

}  // namespace clbench
