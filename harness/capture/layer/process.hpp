#pragma once

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include "harness/capture/layer/dispatch.hpp"
#include "harness/capture/layer/spare_memory.hpp"
#include "harness/capture/recording/spool.hpp"
#include "support/stopwatch.hpp"

namespace clbench::layer {

/// What a cl_program was made of.
struct ProgramState {
  Program given;  ///< before its headers are found; unused if it came from a binary
  bool from_binary = false;
  std::shared_ptr<const Program> built;  ///< null if that is unknown
  std::uint64_t key = 0;                 ///< of `built`
};

struct SvmPointer {
  const void* address = nullptr;
};

/// The first is for one that was never set.
using KernelArgument = std::variant<std::monostate, Argument, cl_mem, SvmPointer>;

struct KernelState {
  std::shared_ptr<const Program> program;  ///< null if it came from an unknown binary
  recording::KernelTally* tally = nullptr;
  std::string name;
  std::vector<KernelArgument> arguments;
  std::vector<const void*> svm_pointers;  ///< that it may reach through others
  bool unsupported = false;
};

struct SvmBlock {
  std::size_t bytes = 0;
  bool has_atomics = false;  ///< the host may talk to a running kernel through it
};

/// The program's OpenCL objects. A handle that is used again replaces its entry.
struct Objects {
  std::map<cl_program, ProgramState> programs;
  std::map<cl_kernel, KernelState> kernels;
  std::map<cl_mem, int> memory;  ///< with the program's own references
  std::map<cl_sampler, Sampler> samplers;
  std::set<cl_command_queue> queues;
  std::map<const void*, SvmBlock> svm;
  std::set<cl_event> open_user_events;
  std::string callback_text;  ///< since the last call that failed
};

class Capture;

/// All that the layer knows in one process. Hooks are given no context, so there is just one, which
/// lives for ever: programs still call OpenCL from their exit handlers.
struct Process {
  explicit Process(const char* spool_folder) : spool(spool_folder) {}

  /// Calls `work(objects)` under their lock, in which it must not call the driver.
  template <class Work>
  auto with_objects(Work work) {
    const std::lock_guard lock(mutex_);
    return work(objects_);
  }

  recording::Spool spool;
  SpareMemory spare_memory;
  Stopwatch age;
  std::atomic<double> keeping_s = 0;         ///< spent on launches that could be kept
  std::atomic<double> watching_s = 0;        ///< and on those that are kept only if they fail
  std::atomic<bool> runs_host_code = false;  ///< the driver calls back into the program
  std::mutex pending_mutex;
  std::list<std::shared_ptr<Capture>> pending;

 private:
  std::mutex mutex_;
  Objects objects_;
};

Process& process();

recording::RecordedDevice described(cl_device_id device);

}  // namespace clbench::layer
