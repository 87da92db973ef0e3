#pragma once

#include <fmt/format.h>

#include <optional>

#include "harness/cli/subcommand.hpp"
#include "harness/drivers/worker_process.hpp"

namespace clbench {

/// A flag's value, or `usual` if it was not given. Throws InputError if it is out of range.
template <class Number>
Number within(const char* flag, std::optional<Number> given, Number usual, Number least,
              Number most) {
  if (!given) return usual;
  if (*given >= least && *given <= most) return *given;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", flag, least, most, *given));
}

inline Seconds timeout_from(std::optional<double> given) {
  return Seconds(within("--timeout", given, ChildLimits().timeout.count(), 0.001, 1e7));
}

inline Option threshold_option(std::optional<double>& percent) {
  return {"--threshold", "PERCENT", "The smallest change in time that matters (default: 5)",
          &percent};
}

/// The settings' policy, with the value of `--threshold` in it if that was given.
inline Policy policy_with_threshold(const Invocation& invocation, std::optional<double> percent) {
  Policy policy = invocation.settings.policy;
  if (percent) policy.threshold = within("--threshold", percent, 0.0, 0.01, 1e4) / 100;
  return policy;
}

}  // namespace clbench
