#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "harness/judge/reference/vote.hpp"

namespace clbench::referee {

/// What a launch left in its buffers on the machine that recorded it.
struct RecordedOutput {
  std::string platform;
  std::vector<Snapshot> buffers;  ///< It is empty if only the build is known to have passed.
  bool has_doubles = false;       ///< The device had cl_khr_fp64.
};

/// One run of the launch, and what its oracle would be made from.
struct Run {
  const PoolDevice* device = nullptr;  ///< It is null for the recording.
  std::vector<Snapshot> outputs;
  std::shared_ptr<Reference> reference;  ///< Its plan is the one to run, which may be repaired.
  std::optional<Groups> measured;        ///< The oracle covers only these groups.
  std::string repaired_race;             ///< that the plan no longer has
  /// The smaller launch on which it was checked, if its own could not be; empty otherwise.
  std::string smaller_launch;
  bool lacks_doubles = false;
};

/// All that was learned of one launch. `runs` and `evidence.runs` are in the same order.
struct Findings {
  Evidence evidence;
  std::vector<Run> runs;
  std::shared_ptr<Reference> reference;  ///< under Oclgrind's own macros
  std::vector<Layout> layouts;           ///< by which the runs were compared with each other
};

/// Runs a plan of one launch on Oclgrind and on the pool's devices, and follows up where they
/// differ. With `cpus_only`, no other device runs it.
Findings gather_evidence(DevicePool& pool, const Plan& plan,
                         const std::optional<RecordedOutput>& recorded, bool cpus_only);

/// Runs the plan in the form that the device can take.
Observation run_on(DevicePool& pool, const PoolDevice& device, const Plan& plan);

/// Returns the plan as a device with no SVM can run it, if none of its data points into that.
Plan without_needless_svm(Plan plan, const DeviceFacts& device);

}  // namespace clbench::referee
