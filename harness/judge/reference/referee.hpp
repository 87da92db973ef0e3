#pragma once

#include <optional>
#include <string>
#include "harness/judge/reference/evidence.hpp"
#include "plans/case.hpp"

namespace clbench::referee {

struct RefereedLaunch {
  /// Gives each device the plan with its oracle. It throws InputError where the failure or the
  /// results are the program's own bug.
  Planner planner;
  std::string referee;  ///< "oclgrind", "drivers", "recording" or "none"
};

/// Gives an oracle to a plan of one launch that has none. With `cpus_only`, no other device is
/// asked for evidence.
RefereedLaunch refereed(DevicePool& pool, const Plan& plan,
                        const std::optional<RecordedOutput>& recorded, bool cpus_only);

}  // namespace clbench::referee
