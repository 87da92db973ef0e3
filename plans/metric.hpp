#pragma once

#include <string>
#include <string_view>
#include "results/result.hpp"

namespace clbench {

/// A figure that a program prints.
struct Metric {
  std::string name;
  std::string pattern;  ///< a Perl-style regular expression, whose first group is the number
  std::string unit;
};

/// A figure as a time. A rate is the time that a fixed amount of work takes, so that more is
/// faster.
struct MetricReading {
  double ns = 0;
  Work work;
};

/// Throws InputError for a pattern or a unit that cannot be used.
void check_metric(const Metric& metric);

/// From the first match in `output`. Throws InputError if that gives no number above zero.
MetricReading read_metric(const Metric& metric, std::string_view output);

}  // namespace clbench
