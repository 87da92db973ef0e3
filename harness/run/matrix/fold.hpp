#pragma once

// These pure functions turn the outcomes of attempts into results.

#include <span>
#include <string>
#include <vector>

#include "harness/run/jobs/outcome.hpp"

namespace clbench::matrix {

/// All that happened to one case on one device.
struct CellRecord {
  /// The result if there are no outcomes. It names the case and the device, and why nothing ran.
  Result untried;
  std::vector<jobs::Outcome> outcomes;  ///< of the attempts that count, in order
};

/// What the timed cells of one case have in common.
struct TimedWith {
  Pairing pairing = Pairing::alone;
  std::string group;
  double yardstick_ns = 0;
};

/// Returns the cell's own result, and then one for each part that its job reported. They have no
/// keys yet.
std::vector<Result> fold(const CellRecord& record, const TimedWith& timed_with = {});

/// Returns the times of outcomes that all passed.
Timing timing_of(std::span<const jobs::Outcome> outcomes, const TimedWith& timed_with);

/// Returns the first outcome that is not a pass, or null.
const jobs::Outcome* first_not_passed(std::span<const jobs::Outcome> outcomes);

}  // namespace clbench::matrix
