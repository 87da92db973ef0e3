#include "tests/benchmarks/noise/u_test.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace clbench {

double u_test(std::span<const float> a, std::span<const float> b) {
  double u = 0;
  for (const float x : a) {
    for (const float y : b) u += x > y ? 1 : x == y ? 0.5 : 0;
  }
  std::map<float, double> copies;
  for (const auto side : {a, b}) {
    for (const float value : side) ++copies[value];
  }
  double ties = 0;
  for (const auto& [value, count] : copies) ties += count * count * count - count;
  const auto pairs = static_cast<double>(a.size() * b.size());
  const auto n = static_cast<double>(a.size() + b.size());
  const double deviation = std::sqrt(pairs / 12 * (n + 1 - ties / (n * (n - 1))));
  const double z = (std::abs(u - pairs / 2) - 0.5) / deviation;
  return std::min(1.0, std::erfc(z / std::numbers::sqrt2));
}

}  // namespace clbench
