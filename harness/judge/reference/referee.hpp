#pragma once

#include <optional>
#include "harness/judge/reference/layouts.hpp"

namespace clbench::referee {

/// What the plan left in its buffers somewhere else, and at some other time.
struct Hearsay {
  std::string platform;
  std::vector<Snapshot> buffers;  ///< none if only its build is known to have passed
};

struct Ruling {
  /// With an oracle, and with the buffers that it changes marked to be reset.
  Plan plan;
  /// "oclgrind", "drivers", "recording" or "none".
  std::string referee = "none";
  /// Why the plan itself is at fault, and is not to be run; empty if it is not.
  std::string fault;
};

/// Gives an oracle to plans of one launch that have none.
class Referee {
 public:
  /// With `cpus_only`, no other device is asked.
  Ruling rule(Plan plan, DevicePool& pool, const std::optional<Hearsay>& hearsay, bool cpus_only);

 private:
  LayoutFinder layouts_;
};

/// The plan as a device with no SVM can run it, if none of its data points into that.
Plan without_needless_svm(Plan plan, const DeviceFacts& device);

/// What the simulator says of a plan, under as much of `checks` as it can manage.
Observation simulated(DevicePool& pool, const PoolDevice& simulator, const Plan& plan,
                      CheckLevel checks);

}  // namespace clbench::referee
