#pragma once

#include "plans/trace/opencl.hpp"

#include <functional>

#include "harness/investigate/sequences/chooser.hpp"
#include "harness/judge/model/model.hpp"
#include "harness/judge/model/state.hpp"
#include "plans/trace/builder.hpp"

namespace clbench::sequences {

using trace::Arg;
using trace::Builder;
using trace::Call;
using trace::Function;
using trace::Kind;
using trace::Object;
using Args = Builder::Args;
using enum trace::Function;

/// The sequence that is being written. Each call is put to the model first, and the methods that
/// add one throw StepAbandoned if it is not valid.
class Generator {
 public:
  using Filter = std::function<bool(Object)>;

  Generator(const trace::DeviceInfo& target, Chooser& chooser);

  void begin_step(Step& step);
  void end_step() { choose.end_step(calls_in_step() > 0); }
  std::size_t calls_in_step() const { return trace_.calls.size() - calls_before_step_; }
  trace::Trace take() { return std::move(trace_); }

  const model::State& state() const { return model_.state(); }
  const model::Memory& memory(Object object) const { return *state().memory(object); }
  Word limit(unsigned query) const { return device.number(query).value_or(0); }
  /// A mistake in a driver can take down a GPU, and everything else that runs on it.
  bool may_provoke() const { return (limit(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0; }

  /// Makes the function the step's subject, and one of its features.
  void about(Function function);

  Call make(Function function, const Args& args) { return builder_.make(function, args); }
  bool is_valid(const Call& call) const;
  bool waits_for_host(const Call& call) const { return model_.expect(call).waits_for_host; }
  /// Each of these returns what the call makes, as Builder::add does.
  Object add(Call call);
  Object add(Function function, const Args& args) { return add(make(function, args)); }
  /// Adds the call that the step is about. The step may choose to add a form of it that must be
  /// refused, and is then abandoned.
  Object add_or_spoil(Call call);
  Object add_or_spoil(Function function, const Args& args) {
    return add_or_spoil(make(function, args));
  }
  /// Adds a call that blocks on another thread until `meanwhile` has made its calls.
  void add_blocked(Call call, const std::function<void()>& meanwhile);
  void describe(Object kernel, const trace::KernelInfo& info);

  /// Returns the objects to which the sequence holds a reference, the oldest first.
  std::vector<Object> live(Kind kind, const Filter& filter = {}) const;
  /// Chooses one of them. If there is none, `create` makes one, with plain choices.
  Object some(std::string_view name, Kind kind, const Filter& filter = {},
              Object (*create)(Generator&) = nullptr);
  Object one_of(std::string_view name, const std::vector<Object>& objects);

  /// Returns bytes that differ from step to step. In every image format they are ordinary values,
  /// which a device has no reason to change when it copies them.
  Bytes pixel_safe_bytes(Word size);
  /// Returns a number that depends only on the step and the name.
  Word noise(std::string_view name) const { return mixed(step_id_, name); }
  /// Returns host memory whose address is a multiple of `alignment`. A source gets `size` bytes.
  Arg host(Word size, Word alignment = 1);

  const trace::DeviceInfo& device;
  Chooser& choose;
  Object context;
  std::vector<Object> devices{Builder::device};  ///< of the context
  std::uint32_t thread = 0;                      ///< of the calls that follow in this step
  bool may_compile = true;  ///< otherwise only the programs that sequences share may be used
  std::set<Object> kept;    ///< that only the last step may release

  /// A command that a later one must wait for, if either writes the memory that they share.
  struct MemoryUse {
    model::CommandId command = 0;
    bool writes = false;
  };
  std::map<const model::Storage*, std::vector<MemoryUse>> memory_uses;
  /// The commands that a barrier has put before all later ones of their queue.
  std::set<model::CommandId> before_barrier;
  /// For each released queue, the event of a marker after its last command.
  std::map<Object, Object> last_markers;
  std::map<Object, Object> last_sync_points;  ///< by command buffer

 private:
  model::Expectation begin(Call& call);

  Builder builder_;
  std::array<std::uint32_t, trace::kind_count> highest_numbers_{};
  model::Model model_{false};
  trace::Trace trace_;
  std::map<Kind, std::vector<Object>> objects_;
  /// Tells each object by the step that made it, so that a choice of it outlives other steps.
  std::map<Object, Word> origins_;
  std::uint32_t step_id_ = 0;
  Word made_in_step_ = 0;
  Word data_in_step_ = 0;
  std::size_t calls_before_step_ = 0;
};

}  // namespace clbench::sequences
