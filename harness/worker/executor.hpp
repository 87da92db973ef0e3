#pragma once

#include <map>

#include "harness/protocol/protocol.hpp"
#include "harness/worker/device_memory.hpp"
#include "harness/worker/peers/peers.hpp"

namespace clbench::worker {

/// Runs plans on one device. Every method throws CaseEnded when the driver refuses.
class Executor {
 public:
  Executor(opencl::Session& session, cl::Context context, cl::Device device, bool guard_zones);

  /// Builds the plan's programs and kernels. Returns the least work-group size that one of them
  /// allows, if a launch asks for more.
  std::optional<std::size_t> build(const Plan& plan);
  /// Makes the buffers and binds the arguments of the plan last built, which must outlive this.
  void load(const Plan& plan);
  /// Runs the steps one at a time, so that a fault is laid to the right kernel.
  void launch_each();
  /// Reads the outputs. Ends the case as `wrong` if a guard zone was written to.
  const Outputs& fetch();

  /// Poisons the outputs again, so that a driver cannot pass a later check by doing nothing.
  void poison_outputs();
  /// Resets what the plan says to, and then times one pass through the steps.
  protocol::PassTime timed_pass();

  /// Time spent so far in `load` and `fetch` on moving the plan's data.
  double transfer_ns() const { return transfer_ns_; }

 private:
  cl::Program built(const Program& program);
  void bind(cl::Kernel& kernel, const Launch& launch);
  cl::Event enqueue(std::size_t step);
  const DeviceMemory& memory(BufferId id) const { return memory_.at(static_cast<std::size_t>(id)); }

  opencl::Session& session_;
  cl::Device device_;
  bool guard_zones_;
  cl::Context context_;
  cl::CommandQueue queue_;
  std::map<std::pair<std::string, std::string>, cl::Program> programs_;
  const Plan* plan_ = nullptr;
  std::vector<DeviceMemory> memory_;
  std::vector<cl::Sampler> samplers_;
  std::map<std::size_t, cl::Kernel> kernels_;  ///< by step
  std::map<std::size_t, std::size_t> exceeded_limits_;
  std::map<std::size_t, PeerStep> peer_steps_;
  std::map<std::size_t, Bytes> reset_contents_;  ///< by buffer
  Outputs outputs_;
  double transfer_ns_ = 0;
};

}  // namespace clbench::worker
