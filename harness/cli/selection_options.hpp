#pragma once

#include <vector>

#include "harness/cli/subcommand.hpp"
#include "harness/run/matrix/selection.hpp"

namespace clbench::cli {

/// The flags that fill in `selection`.
inline std::vector<Option> selection_options(matrix::Selection& selection) {
  return {
      {"--suite", "NAME",
       "smoke (the default, unless --case is given), nightly, portability, features, overhead, "
       "known-bugs, large, user",
       &selection.suite},
      {"--case", "GLOB", "Only cases whose id matches; * crosses /. Repeatable", &selection.cases},
      {"--driver", "NAME", "Only this driver. Repeatable", &selection.drivers},
      {"--device", "cpu|gpu|INDEX|GLOB", "Only these devices. Repeatable", &selection.devices}};
}

}  // namespace clbench::cli
