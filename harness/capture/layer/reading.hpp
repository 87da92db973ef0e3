#pragma once

#include <span>
#include "harness/capture/layer/launch_plan.hpp"
#include "harness/capture/layer/spare_memory.hpp"

namespace clbench::layer {

/// Reads a launch's memory, with commands that never block.
class Reading {
 public:
  Reading(cl_command_queue queue, const LaunchPlan& launch, std::span<const cl_event> after);
  ~Reading();
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  std::span<const cl_event> events() const { return events_; }

  /// As progress_of. A command that was refused counts as an error.
  cl_int progress() const;

  /// Once it is complete. The chunks that the spool has get no frames.
  std::vector<Snapshot> snapshots() const;

 private:
  std::vector<HostBlock> blocks_;
  std::vector<cl_event> events_;
  cl_int refusal_ = CL_SUCCESS;
};

}  // namespace clbench::layer
