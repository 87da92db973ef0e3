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

  /// Returns what progress_of does. A command that was refused counts as an error.
  cl_int progress() const;

  // These two may be called once the reading is complete.
  std::span<const std::uint8_t> memory(std::size_t buffer) const {
    return {blocks_.at(buffer).memory.get(), blocks_[buffer].bytes};
  }
  /// Chunks that the spool already has get no frames.
  std::vector<Snapshot> snapshots() const;

 private:
  std::vector<HostBlock> blocks_;
  std::vector<cl_event> events_;
  cl_int refusal_ = CL_SUCCESS;
};

/// Estimates what a launch's inputs would add to the recording, from a few chunks or rows of each
/// buffer. Returns nothing if those cannot be read now.
std::optional<std::uint64_t> estimate_stored_bytes(cl_command_queue queue, const LaunchPlan& launch,
                                                   std::span<const cl_event> after);

}  // namespace clbench::layer
