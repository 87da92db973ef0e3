#include <cmath>

#include "harness/cli/verdicts/print.hpp"
#include "support/error.hpp"

namespace clbench {

Option threshold_option(std::optional<double>& percent) {
  return {"--threshold", "PERCENT", "The smallest change in time that matters (default: 5)",
          &percent};
}

Policy policy_with_threshold(const Invocation& invocation, std::optional<double> percent) {
  Policy policy = invocation.settings.policy;
  if (!percent) return policy;
  if (!std::isfinite(*percent) || *percent <= 0)
    throw InputError("--threshold is a percentage above 0, such as 5");
  policy.threshold = *percent / 100;
  return policy;
}

}  // namespace clbench
