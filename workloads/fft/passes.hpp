#pragma once

// The device's plain transform, kernels/fft.cl, and what it shares with the tuned one.

#include <complex>
#include <vector>

#include "plans/plan.hpp"

namespace clbench::workloads {

using Complex = std::complex<double>;

/// A pass costs its radix for each value, so lengths with a larger prime factor are refused.
inline constexpr std::size_t max_fft_radix = 61;

/// The factors of `n`, one for each pass: fours, then primes in rising order.
std::vector<std::size_t> fft_radices(std::size_t n);

/// The signed frequency or offset for which `index` stands on an axis of `n`.
constexpr int signed_index(std::size_t index, std::size_t n) {
  return static_cast<int>(index) - (2 * index < n ? 0 : static_cast<int>(n));
}

/// exp(-2 pi i k / n).
Complex root_of_unity(std::size_t k, std::size_t n);

/// An input of complex numbers whose parts are rounded to `type`.
Buffer complex_table(const std::string& name, Scalar type, const std::vector<Complex>& values);

enum class Direction { forward = 1, inverse = -1 };

/// Adds unscaled transforms of a row-major complex array to a plan.
class PlainFft {
 public:
  PlainFft(Plan& plan, Scalar type, std::vector<std::size_t> shape, std::size_t group);

  /// Passes alternate between `data` and a spare buffer; `data` ends naming the result.
  void transform(Plan& plan, BufferId& data, Direction direction);

 private:
  Scalar type_;
  std::vector<std::size_t> shape_;
  std::size_t group_;
  std::size_t count_ = 1;
  std::vector<BufferId> roots_;  ///< for each axis
  BufferId spare_{};
};

}  // namespace clbench::workloads
