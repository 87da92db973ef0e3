#pragma once

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include "harness/capture/layer/dispatch.hpp"
#include "harness/capture/layer/spare_memory.hpp"
#include "harness/capture/recording/hidden_inputs.hpp"
#include "harness/capture/recording/spool.hpp"
#include "support/stopwatch.hpp"

namespace clbench::layer {

/// A program as it was built, with its headers inside.
struct BuiltProgram {
  Program program;
  std::uint64_t key = 0;
  bool lacks_header = false;
  recording::HiddenInputs hidden_inputs;
};

/// What a cl_program was made of.
struct ProgramState {
  /// The source, module or binary. A linked program has none, nor has one traced to its source.
  std::optional<Program> given;
  std::shared_ptr<const BuiltProgram> built;  ///< null if that is unknown
};

/// A pointer that was set through an extension, such as Intel's USM.
struct ExtensionPointer {};

struct SvmPointer {
  const void* address = nullptr;
};

/// std::monostate stands for an argument that was never set, or that no plan can hold.
using KernelArgument = std::variant<std::monostate, Argument, cl_mem, SvmPointer, ExtensionPointer>;

struct KernelState {
  std::shared_ptr<const BuiltProgram> program;  ///< null if that is unknown
  recording::KernelTally* tally = nullptr;      ///< null until its first launch
  std::optional<recording::Reason> always_left_out;
  std::string name;
  std::vector<KernelArgument> arguments;
  std::vector<const void*> svm_pointers;  ///< that it may reach through others
  bool reaches_system_svm = false;
  bool reaches_extension_memory = false;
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
  std::map<void*, std::vector<recording::KernelTally*>> command_buffers;  ///< with their launches
  int svm_blocks_with_atomics = 0;
  std::set<cl_event> open_user_events;
  std::string callback_text;  ///< since the last call that failed
};

/// Returns the block that holds the address, or the end of `objects.svm` for the host's own memory.
std::map<const void*, SvmBlock>::const_iterator svm_block_at(const Objects& objects,
                                                             const void* pointer);

/// The time that the layer has cost the program for one purpose.
class TimeBudget {
 public:
  void spend(Seconds time) { seconds_ += time.count(); }
  Seconds spent() const { return Seconds(seconds_); }

 private:
  std::atomic<double> seconds_ = 0;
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
  TimeBudget keeping;
  TimeBudget sampling;
  TimeBudget watching;
  /// The driver runs the program's own functions, or a running kernel shares the host's memory.
  std::atomic<bool> device_may_need_host = false;
  std::mutex pending_mutex;
  std::list<std::shared_ptr<Capture>> pending;  ///< captures whose commands have not ended

 private:
  std::mutex mutex_;
  Objects objects_;
};

Process& process();

recording::RecordedDevice described(cl_device_id device);

/// Applies `change(objects)` if a call's `code` is a success, and returns the code.
template <class Change>
cl_int changing(cl_int code, Change change) {
  if (code == CL_SUCCESS) quietly([&] { process().with_objects(change); });
  return code;
}

// These functions note an object that the driver has just made.
void note_made(cl_mem memory);
void note_made(cl_command_queue queue);
void note_made(cl_sampler handle);
/// Returns `made`, which may be null.
cl_program noted_as_spirv(cl_program made, const void* module, std::size_t bytes);

}  // namespace clbench::layer
