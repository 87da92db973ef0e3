#include "workloads/bounded.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clbench::workloads {
namespace {

void require_within(const std::string& key, double value, Bounds bounds) {
  if (value >= bounds.least && value <= bounds.most) return;
  throw ParameterError(key,
                       fmt::format("must be from {} to {}{}{}, not {}", bounds.least, bounds.most,
                                   *bounds.unit == 0 ? "" : " ", bounds.unit, value));
}

}  // namespace

double bounded(const Parameters& parameters, const std::string& key, Bounds bounds) {
  const double value = parameters.number(key);
  require_within(key, value, bounds);
  return value;
}

std::vector<double> bounded_list(const Parameters& parameters, const std::string& key,
                                 std::size_t length, Bounds bounds) {
  std::vector<double> values = parameters.numbers(key);
  if (values.size() != length) {
    throw ParameterError(key, fmt::format("must list {} number{}, not {}", length,
                                          length == 1 ? "" : "s", values.size()));
  }
  for (const double value : values) require_within(key, value, bounds);
  return values;
}

std::vector<std::size_t> bounded_counts(const Parameters& parameters, const std::string& key,
                                        std::size_t length, Bounds bounds) {
  std::vector<std::size_t> counts;
  for (const double value : bounded_list(parameters, key, length, bounds)) {
    if (value != std::floor(value)) {
      throw ParameterError(key, fmt::format("must list whole numbers, not {}", value));
    }
    counts.push_back(static_cast<std::size_t>(value));
  }
  return counts;
}

}  // namespace clbench::workloads
