#pragma once

#include "harness/capture/layer/reading.hpp"

namespace clbench::layer {

/// One launch on its way into the spool. It goes there before its kernel can run, if waiting for
/// its inputs is safe, and is taken out again if it ends well and is not to be kept.
class Capture {
 public:
  /// Starts to read the inputs, after the commands of `wait_list`. With a `surplus` reason, it is
  /// kept only if it fails.
  Capture(cl_command_queue queue, LaunchPlan launch, std::uint64_t number,
          recording::KernelTally& tally, std::optional<recording::Reason> surplus,
          std::span<const cl_event> wait_list);
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  /// Waits as far as is safe. Returns the commands that the kernel must still wait for.
  std::vector<cl_event> before_launch();

  /// Takes what the driver answered, and waits as far as is safe. It retains `event`.
  void after_launch(cl_int code, cl_event event);

  /// Does what can be done without waiting. True once there is nothing left.
  bool advance();

 private:
  bool take_inputs();
  bool has_room(std::vector<Snapshot>& snapshots, std::size_t other_bytes);
  void spend(Seconds time);

  cl_command_queue queue_;
  bool in_order_;
  LaunchPlan launch_;
  recording::RecordedLaunch record_;
  recording::KernelTally& tally_;
  std::optional<recording::Reason> surplus_;
  std::atomic<double>& account_;
  std::optional<Reading> inputs_;  ///< until they are taken
  std::optional<Reading> outputs_;
  bool in_spool_ = false;
  bool outputs_are_true_ = false;
  cl_int code_ = CL_SUCCESS;
  cl_event event_ = nullptr;
};

/// About what reading a plan's memory costs.
Seconds reading_time(const Plan& plan);

}  // namespace clbench::layer
