#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "plans/device_facts.hpp"
#include "plans/plan.hpp"

namespace clbench::workloads {

/// `value` as a device holds it in a float or a double.
inline double rounded_to(Scalar type, double value) {
  if (type != Scalar::f32) return value;
  // GCC 12 drops a conversion to float and back when it vectorises both.
  const volatile auto single = static_cast<float>(value);
  return single;
}

/// Element `index` of a buffer of random floats or doubles, exactly as the device gets it.
inline double random_real(const Random& random, std::size_t index) {
  const double drawn =
      random.low + (random.high - random.low) * random_fraction(random.seed, index);
  return rounded_to(random.type, drawn);
}

/// The largest relative error of one addition or multiplication of floats or doubles.
inline double unit_roundoff(Scalar type, const DeviceFacts& device) {
  if (type == Scalar::f64) return 0x1p-53;
  // The embedded profile may round floats towards zero.
  return device.profile == "EMBEDDED_PROFILE" ? 0x1p-23 : 0x1p-24;
}

/// A sum with about twice a double's precision: the rounding error of each step is kept apart
/// (Ogita, Rump and Oishi's Sum2 and Dot2).
class PreciseSum {
 public:
  void add(double term) {
    const double sum = high_ + term;
    const double taken = sum - high_;
    low_ += (high_ - (sum - taken)) + (term - taken);
    high_ = sum;
  }
  void add(const PreciseSum& other) {
    add(other.high_);
    low_ += other.low_;
  }
  void add_product(double a, double b) {
    add(a * b);
    low_ += std::fma(a, b, -(a * b));
  }
  double value() const { return high_ + low_; }

 private:
  double high_ = 0;
  double low_ = 0;
};

/// The most by which a device's sum can differ from the host's, as a share of the sum of its terms'
/// magnitudes. No term is rounded more than `depth` times on the device, nor passes through more
/// than `host_depth` steps of the host's PreciseSum, whose result is then rounded to a double.
inline double sum_error_bound(double roundoff, std::size_t depth, std::size_t host_depth) {
  const double host_error = std::pow(static_cast<double>(2 * host_depth) * 0x1p-53, 2);
  return std::expm1(static_cast<double>(depth) * roundoff + host_error + 0x1p-53);
}

}  // namespace clbench::workloads
