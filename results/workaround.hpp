#pragma once

#include <optional>
#include <string>
#include <vector>
#include "results/target.hpp"

namespace clbench {

/// A change under which a failing case passes.
struct Workaround {
  Properties env;
  std::string options;                                 ///< added to each build's
  std::optional<std::vector<std::size_t>> local_size;  ///< empty to leave it to the driver
  std::string effect;                                  ///< what it does, in words
  int passes = 0;                                      ///< in a row, each in a new process
  std::optional<double> time_ns;
  std::optional<double>
      slowdown;  ///< against the failing case if that can be timed, else the quickest workaround
};

}  // namespace clbench
