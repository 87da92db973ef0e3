#pragma once

#include <fmt/format.h>

#include <optional>

#include "harness/cli/subcommand.hpp"
#include "harness/run/drivers/worker_process.hpp"
#include "support/range.hpp"

namespace clbench::cli {

inline Option threshold_option(std::optional<double>& percent) {
  return {"--threshold", "PERCENT",
          "Sets the smallest change in time that matters. The default is 5, unless the settings "
          "give another.",
          &percent};
}

/// The settings' policy, with the value of `--threshold` in it if that was given.
inline Policy policy_with_threshold(const Invocation& invocation, std::optional<double> percent) {
  Policy policy = invocation.settings.policy;
  if (percent) policy.threshold = within("--threshold", percent, 0.0, 0.01, 1e4) / 100;
  return policy;
}

}  // namespace clbench::cli
