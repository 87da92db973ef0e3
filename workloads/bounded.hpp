#pragma once

// Physical parameters, each with the range in which it makes sense.

#include "plans/parameters.hpp"

namespace clbench::workloads {

struct Bounds {
  double least;
  double most;
  const char* unit = "";
};

/// Each throws ParameterError, which names the bounds, for a value outside them.
double bounded(const Parameters& parameters, const std::string& key, Bounds bounds);
std::vector<double> bounded_list(const Parameters& parameters, const std::string& key,
                                 std::size_t length, Bounds bounds);
std::vector<std::size_t> bounded_counts(const Parameters& parameters, const std::string& key,
                                        std::size_t length, Bounds bounds);

}  // namespace clbench::workloads
