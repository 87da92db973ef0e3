#pragma once

#include <vector>

#include "harness/cli/subcommand.hpp"
#include "harness/run/matrix/selection.hpp"

namespace clbench::cli {

/// The flags that fill in `selection`.
inline std::vector<Option> selection_options(matrix::Selection& selection) {
  return {{"--suite", "NAME",
           "Selects a suite: `smoke`, `nightly`, `portability`, `features`, `overhead`, "
           "`known-bugs`, `runtime`, `large`, `user`, or one from the settings. `bench run` takes "
           "`smoke` if it is given neither this nor `--case`.",
           &selection.suite},
          {"--case", "GLOB",
           "Selects the cases whose ids match. A `*` also matches `/`. It can be repeated.",
           &selection.cases},
          {"--driver", "NAME",
           "Selects this driver, and its baseline if it has one. It can be repeated.",
           &selection.drivers},
          {"--device", "cpu|gpu|INDEX|GLOB",
           "Selects devices by type, by index within their driver, or by name. It can be repeated.",
           &selection.devices}};
}

}  // namespace clbench::cli
