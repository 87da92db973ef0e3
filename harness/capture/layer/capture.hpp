#pragma once

#include "harness/capture/layer/reading.hpp"

namespace clbench::layer {

/// Why a launch's memory is read.
enum class Purpose {
  keep,    ///< It is one of its kernel's early launches.
  sample,  ///< It stands for the later ones, until another sample displaces it.
  watch    ///< It is kept only if it fails.
};

/// Which launch is captured, and what for.
struct Selection {
  recording::KernelTally& tally;
  std::uint64_t number = 0;    ///< among all the program's launches
  std::uint64_t position = 0;  ///< among its kernel's
  Purpose purpose = Purpose::keep;
  recording::Reason reason = recording::Reason::enough;  ///< why it is left out, if it is
};

/// One launch on its way into the spool. It goes there before its kernel can run, if its inputs can
/// be waited for, and is taken out again if it ends well and was only watched.
class Capture {
 public:
  /// Starts to read the inputs, after the commands of `wait_list`.
  Capture(cl_command_queue queue, LaunchPlan launch, const Selection& selection,
          std::span<const cl_event> wait_list);
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  /// Waits as far as is safe. Returns the commands that the kernel must still wait for.
  std::vector<cl_event> before_launch();

  /// Takes what the driver answered, and waits as far as is safe. It retains `event`.
  void after_launch(cl_int code, cl_event event);

  /// Does what can be done without waiting. Returns true once there is nothing left to do.
  bool advance();

 private:
  bool wait(std::span<const cl_event> events);
  bool take_inputs();
  void find_room(std::vector<Snapshot>& inputs);
  void take_outputs();
  void only_watch(recording::Reason reason);

  cl_command_queue queue_;
  bool in_order_;
  LaunchPlan launch_;
  recording::RecordedLaunch record_;
  Selection selection_;
  TimeBudget& budget_;
  std::optional<Reading> inputs_;  ///< until they are taken
  std::optional<Reading> outputs_;
  std::uint64_t reserved_bytes_ = 0;
  bool in_spool_ = false;
  bool outputs_are_the_kernels_ = false;
  cl_int code_ = CL_SUCCESS;
  cl_event event_ = nullptr;
};

TimeBudget& budget_for(Purpose purpose);

/// Returns about how long it takes to read a plan's memory.
Seconds reading_time(const Plan& plan);

}  // namespace clbench::layer
