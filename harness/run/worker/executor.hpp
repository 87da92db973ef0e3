#pragma once

#include <map>

#include "harness/run/protocol/protocol.hpp"
#include "harness/run/worker/device_memory.hpp"
#include "harness/run/worker/peers/peers.hpp"
#include "opencl/event_clock.hpp"
#include "plans/device_facts.hpp"
#include "plans/pointers.hpp"
#include "support/stopwatch.hpp"

namespace clbench::worker {

/// Programs by their fingerprints.
using BuiltPrograms = std::map<std::string, cl::Program>;

/// Runs plans on one device. Every method throws CaseEnded when the driver refuses.
class Executor {
 public:
  /// Programs that keep no state are taken from `shared` and left there, if it is given.
  Executor(opencl::Session& session, cl::Context context, cl::Device device, DeviceFacts facts,
           BuiltPrograms* shared = nullptr);

  /// Has `build` load the binaries that an earlier worker's `cache_binaries` left.
  void use_binary_cache() { caches_binaries_ = true; }
  void cache_binaries() const;

  /// Builds the plan's programs and kernels. Returns the least work-group size that one of them
  /// allows, if a launch asks for more.
  std::optional<std::size_t> build(const Plan& plan);
  /// Makes the buffers and binds the arguments of the plan last built, which must outlive this.
  void load(const Plan& plan);
  /// Runs the steps one at a time, so that a fault is laid to the right kernel.
  void launch_each();
  /// Reads the outputs. Ends the case as `wrong` if a guard zone was written to.
  const Outputs& fetch();
  /// As they were last fetched.
  const Outputs& outputs() const { return outputs_; }

  /// Gives the outputs their first contents again, so that a driver cannot pass a later check by
  /// doing nothing.
  void poison_outputs();

  /// Resets what the plan says to and poisons the start of each output, and then times one pass
  /// through the steps.
  protocol::PassTime timed_pass();

  /// The start of each output, by buffer. Unlike the whole, it can be moved between timed passes
  /// without changing what they find in the caches.
  using Heads = std::map<std::size_t, Bytes>;
  Heads read_heads() const;
  const Heads& poisoned_heads() const { return poisoned_heads_; }

  /// The types of the first launch's parameters, as the driver names them.
  std::vector<std::string> parameter_types() const;

  /// Time spent so far in `load` and `fetch` on moving the plan's data.
  double transfer_ns() const { return transfer_ns_; }

 private:
  bool only_warned(const Program& program) const;
  cl::Program built(const Program& program, const Plan& plan);
  void bind(cl::Kernel& kernel, const Launch& launch);
  cl::Event enqueue(std::size_t step);
  void write(std::size_t buffer, const Bytes& bytes) const;
  void read(std::size_t buffer, Bytes& bytes) const;
  const DeviceMemory& memory(BufferId id) const { return memory_.at(static_cast<std::size_t>(id)); }

  opencl::Session& session_;
  cl::Device device_;
  DeviceFacts facts_;
  cl::Context context_;
  cl::CommandQueue queue_;
  BuiltPrograms programs_;
  BuiltPrograms* shared_programs_;
  bool caches_binaries_ = false;
  const Plan* plan_ = nullptr;
  std::vector<DeviceMemory> memory_;
  std::vector<cl::Sampler> samplers_;
  std::vector<cl::Buffer> sub_buffers_;
  std::vector<Relocation> to_device_;
  std::vector<Relocation> from_device_;
  std::map<std::size_t, cl::Kernel> kernels_;  ///< by step
  std::map<std::size_t, std::size_t> exceeded_limits_;
  std::map<std::size_t, PeerStep> peer_steps_;
  std::map<std::size_t, Bytes> reset_contents_;  ///< by buffer
  Outputs outputs_;
  Heads poisoned_heads_;
  double transfer_ns_ = 0;
  Stopwatch alive_;
  opencl::EventClock event_clock_;
};

}  // namespace clbench::worker
