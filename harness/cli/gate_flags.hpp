#pragma once

#include "harness/cli/flag_values.hpp"
#include "results/analysis/gate.hpp"

namespace clbench::cli {

/// How a night is judged. `gate` and `report` share these flags, so that they can agree.
struct GateFlags {
  std::optional<int> nights;
  std::optional<double> threshold;

  Option nights_option() {
    return {"--nights", "N", "Compares each case with its last N results. The default is 10.",
            &nights};
  }

  analysis::GateOptions options(const Invocation& invocation) const {
    analysis::GateOptions chosen{.policy = policy_with_threshold(invocation, threshold),
                                 .drivers_discovered = invocation.settings.drivers.empty()};
    if (nights) chosen.nights = static_cast<std::size_t>(within("--nights", nights, 1, 1, 100'000));
    return chosen;
  }
};

}  // namespace clbench::cli
