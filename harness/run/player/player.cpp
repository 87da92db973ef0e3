#include "plans/trace/opencl.hpp"

#include "harness/run/player/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <type_traits>
#include <utility>

#include "harness/judge/model/known_kernels.hpp"
#include "harness/judge/model/model.hpp"
#include "harness/run/player/checks.hpp"
#include "harness/run/player/endings.hpp"
#include "harness/run/player/lane.hpp"
#include "harness/run/player/native_call.hpp"
#include "harness/run/player/shared_programs.hpp"
#include "harness/run/player/timer.hpp"
#include "plans/pointers.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/text.hpp"
#include "support/stopwatch.hpp"

namespace clbench::player {
namespace {

using namespace std::chrono_literals;
using model::Expectation;
using model::Result;
using trace::Action;

/// A call that waits for a user event, which a later call sets.
struct BlockedCall {
  std::size_t position = 0;
  Call call;
  Expectation expected;
  std::unique_ptr<NativeCall> native;
  std::future<Word> result;
  bool is_due = false;  ///< it had returned by now in the recording
};

/// Calls are made one at a time, each on its own thread, so that the model knows their order. Only
/// a call that must wait for a later one is left running.
class Player {
 public:
  Player(const trace::Trace& trace, Word device, std::function<void(const Activity&)> announce,
         Timer* timer, SharedPrograms* shared)
      : trace_(trace),
        announce_(std::move(announce)),
        timer_(timer),
        shared_(shared),
        target_(device),
        fatal_call_(fatal_call(trace)),
        model_(is_checked()) {
    model_.describe(trace::Builder::device, target_.info);
  }

  std::string play() {
    for_each_step(
        trace_, [&](std::size_t position) { begin(position); },
        [&](std::size_t position) { end(position); });
    check_early_callbacks(callbacks_, model_.state(),
                          trace_.calls.empty() ? 0 : trace_.calls.back().number);
    if (!blocked_.empty()) give_up_on(blocked_.front());
    if (timer_ != nullptr) timer_->finish(target_, model_.state());
    for (const model::Finding& finding : model_.findings()) {
      if (finding.kind != model::Mistake::invalid_call)
        return "the program may be at fault: " + finding_text(finding);
    }
    return trace_.calls_left_out == 0
               ? ""
               : fmt::format("the {} calls that did not fit in the recording were not replayed",
                             trace_.calls_left_out);
  }

  trace::DeviceInfo take_device_info() { return std::move(target_.info); }

  /// Frees what the driver can no longer touch.
  void tidy() {
    lanes_.clear();
    free_host_memory(0);
  }

 private:
  bool is_checked() const { return timer_ == nullptr || timer_->checks_data; }

  /// Does `work` in the program's place, so that a timer counts it for the call at `position`.
  template <class Work>
  std::invoke_result_t<Work> timed(std::size_t position, HostSpan::Role role, Work work) {
    return timer_ == nullptr ? work() : timer_->time(position, role, work);
  }

  void begin(std::size_t position) {
    const Call call = adapted(trace_.calls[position], target_, sub_devices_);
    const bool is_hosts = call.prototype().action == Action::host;
    if (call.function == Function::clCreateSubDevices)
      for_each_made(call, [&](Object made) { sub_devices_.insert(made); });
    check_early_callbacks(callbacks_, model_.state(), call.number);
    if (lacks_objects(call)) return;
    const Expectation expected = model_.expect(call);
    for (const model::Finding& finding : expected.findings) require_valid(finding);
    if (expected.result == Result::undefined) throw skip_at(call, expected.reason);
    // A device must also refuse what it lacks, but only a creation is safe to try.
    const bool is_tried = call.failed() && call.prototype().action == Action::create &&
                          call.result.object.kind != Kind::program &&
                          call.result.object.kind != Kind::context &&
                          call.prototype().version <= target_.info.version;
    if (expected.result == Result::unsupported && !is_tried) {
      if (!call.failed() && call.prototype().action != Action::query)
        throw skip_at(call, expected.reason);
      // A creation that is not tried here may have failed for another reason, or with the wrong
      // error.
      if (call.prototype().action != Action::create) account_for(position, call, expected);
      return;
    }
    if (expected.result == Result::left_out || is_hosts) {
      if (expected.result != Result::left_out) do_hosts_part(position, call, expected);
      if (is_hosts || call.prototype().action == Action::release ||
          call.function == Function::clSVMFree)
        model_.begin(call, expected);
      if (call.function == Function::callback) running_callbacks_[position] = expected;
      return take_findings();
    }
    make(position, call, expected);
  }

  void end(std::size_t position) {
    if (const auto callback = running_callbacks_.extract(position))
      take_arrivals(trace_.calls[position], callback.mapped());
    for (auto blocked = blocked_.begin(); blocked != blocked_.end();) {
      blocked->is_due = blocked->is_due || blocked->position == position;
      if (!blocked->is_due || model_.is_stuck(blocked->call)) {
        ++blocked;
        continue;
      }
      announce(blocked->call);
      const Word returned =
          timed(blocked->position, HostSpan::Role::call, [&] { return blocked->result.get(); });
      const Call made = blocked->native->result(returned, trace_.kernels);
      judge_call(blocked->position, made, blocked->expected);
      if (made.failed())
        throw skip_at(made, "it returned " + trace::status_text(made.status.value_or(0)));
      take_arrivals(made, blocked->expected);
      blocked = blocked_.erase(blocked);
    }
  }

  /// Whether the call names an object that the target did not make, and the trace can do without
  /// it.
  bool lacks_objects(const Call& call) {
    const Action action = call.prototype().action;
    Object missing;
    const auto& parameters = call.prototype().parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i].creates || parameters[i].direction == trace::Direction::out) continue;
      const auto note = [&](const Arg& arg) {
        if (arg.object && arg.object.kind != Kind::host && arg.object.kind != Kind::callback &&
            !target_.has(arg.object))
          missing = arg.object;
      };
      note(call.args[i]);
      std::for_each(call.args[i].items().begin(), call.args[i].items().end(), note);
    }
    const model::Context* context =
        model::State::find(model_.state().contexts, model_.state().context_of(call));
    if (!missing) return false;
    if (call.failed() || action == Action::query || action == Action::retain ||
        action == Action::release || action == Action::host ||
        (context != nullptr && context->lost) || has_lost_context_)
      return true;
    throw skip_at(call, fmt::format("this driver did not make {}", trace::name_of(missing)));
  }

  void make(std::size_t position, const Call& call, const Expectation& expected) {
    void* function = target_.function(call.function);
    if (function == nullptr) throw skip_at(call, "the loader or the driver lacks the function");
    prepare(position, call, expected);
    std::unique_ptr<NativeCall> native;
    try {
      native = std::make_unique<NativeCall>(call, target_, callbacks_, model_.state(),
                                            expected.result <= Result::open);
    } catch (const std::bad_alloc&) {
      throw skip_at(call, "the host has too little memory");
    }
    announce(call);
    if (expected.waits_for_host)
      return leave_blocked({position, call, expected, std::move(native)}, function);
    const auto once = [&] {
      // Handing a call to another thread takes longer than most calls do.
      if (timer_ != nullptr)
        return native->result(
            timer_->invoke(target_, position, function, native->words(), model_.state()),
            trace_.kernels);
      const auto invoke = [&] {
        return call.thread == 0 ? trace::invoke(function, native->words())
                                : lane(call).start(function, native->words()).get();
      };
      return native->result(
          shared_ != nullptr ? shared_->result_of(trace_, position, target_, invoke) : invoke(),
          trace_.kernels);
    };
    Call made = once();
    if (call.function == Function::clGetEventInfo) {
      for (const Stopwatch paused;
           paused.elapsed() < std::chrono::milliseconds(std::min(call.pause_ms, 10'000U)) &&
           !judge(made, expected);
           made = once())
        std::this_thread::sleep_for(500us);
    }
    if (!made.failed() && made["pfn_notify"].object)
      made.status = timed(position, HostSpan::Role::continuation,
                          [&] { return finish_build(made, target_, callbacks_); });
    judge_call(position, made, expected);
    if (!made.failed()) describe(made);
    model_.begin(made, expected);
    take_findings();
    if (timer_ != nullptr) timer_->collect(target_, made, model_.state());
    take_arrivals(made, expected);
  }

  void prepare(std::size_t position, const Call& call, const Expectation& expected) {
    if (!expected.flushes.empty() || expected.waits_for) announce(call);
    for (const Object queue : expected.flushes)
      timed(position, HostSpan::Role::continuation,
            [&] { return target_.ask(Function::clFlush, {target_.handle(queue)}); });
    const model::Life* life = model_.state().life(expected.waits_for);
    if (const Word event = target_.handle(expected.waits_for);
        life != nullptr && life->references > 0) {
      const int status = timed(position, HostSpan::Role::wait, [&] {
        return target_.ask(Function::clWaitForEvents, {1, trace::word_of(&event)});
      });
      if (status != CL_SUCCESS)
        throw skip_at(call, "waiting for its event gave " + trace::status_text(status));
    }
    if (call["binaries"].items().size() > 1 &&
        !sub_devices_.contains(call["device_list"].item(0).object))
      throw skip_at(call, "it has binaries for several devices, and a replay has one");
    for (const Arg& binary : call["binaries"].items()) {
      if (expected.result <= Result::open && target_.binaries[binary.object].empty())
        throw skip_at(call, "this driver has given no binary of " + trace::name_of(binary.object));
    }
    if (call["kernel"].object && call.prototype().command_type != 0 && holds_addresses_)
      throw skip_at(call, "its data may hold the addresses that SVM had in the recording");
    for (const Arg& arg : call.args) note_addresses(arg.data());
    if (call.result.object.kind == Kind::svm && call.result.item(0).number != 0)
      recorded_svm_.push_back({call.result.item(0).number, 0, call["size"].number});
  }

  void note_addresses(const trace::Data& data) {
    if (recorded_svm_.empty() || holds_addresses_ || data.empty()) return;
    Bytes bytes = data.bytes();
    holds_addresses_ = relocate(bytes, recorded_svm_);
  }

  void leave_blocked(BlockedCall blocked, void* function) {
    const Call call = blocked.call;
    blocked.result = lane(call).start(function, blocked.native->words());
    Call assumed = call;
    assumed.status.reset();
    model_.begin(assumed, blocked.expected);
    const BlockedCall& waiting = blocked_.emplace_back(std::move(blocked));
    take_findings();
    // The call is given time to reach the driver, and longer if it returned early in the recording.
    if (waiting.result.wait_for(call.returns_after == 0 ? 500ms : 20ms) !=
        std::future_status::ready)
      return;
    const Call made = waiting.native->result(blocked_.back().result.get(), trace_.kernels);
    judge_call(waiting.position, made, waiting.expected);
    if (made.failed())
      throw skip_at(made, "it returned " + trace::status_text(made.status.value_or(0)));
    throw drivers_fault(
        {call.number, call.function, "a blocking call returns only once its commands are complete",
         call.prototype().section, "it returned while a user event held one of them"});
  }

  [[noreturn]] void give_up_on(const BlockedCall& blocked) {
    Call unfinished = blocked.call;
    const bool had_returned = unfinished.status.has_value() || trace_.calls_left_out > 0;
    unfinished.status.reset();
    if (!had_returned && trace_.program_failed) model_.end(unfinished, blocked.expected);
    take_findings();
    throw skip_at(unfinished,
                  "it waits for a user event that the trace does not set to CL_COMPLETE in time");
  }

  Lane& lane(const Call& call) {
    constexpr std::size_t most_lanes = 64;
    for (const BlockedCall& blocked : blocked_) {
      if (blocked.call.thread == call.thread) give_up_on(blocked);
    }
    if (lanes_.size() > most_lanes && blocked_.empty()) lanes_.clear();
    if (lanes_.size() > 16 * most_lanes) throw skip_at(call, "it has too many threads");
    return lanes_[call.thread];
  }

  void do_hosts_part(std::size_t position, const Call& call, const Expectation& expected) {
    prepare(position, call, expected);
    if (call.function == Function::callback) {
      announce(call);
      return check_callback(call, expected, callbacks_);
    }
    const Arg& pointer = call["ptr"];
    if (!target_.has(pointer.object)) return;
    const auto mapped = target_.mapped_regions.find(pointer.object);
    const Word size = call["size"].number;
    announce(call);
    scatter(call["data"].data().bytes(), trace::pointer_of(target_.handle(pointer.object)),
            mapped != target_.mapped_regions.end() && size == mapped->second.packed_size()
                ? mapped->second
                : Region{pointer.number, size});
  }

  void judge_call(std::size_t position, const Call& made, const Expectation& expected) {
    const std::string status = trace::status_text(made.status.value_or(0));
    if (made.failed() && made.blocks() && model_.runs_kernel() &&
        expected.result == Result::succeeds)
      throw skip_at(
          made, fmt::format("it returned {}, which one of the program's kernels may have caused",
                            status));
    if (const auto deviation = judge(made, expected)) throw drivers_fault(*deviation);
    if (!made.failed()) return;
    account_for(position, made, expected);
    if (!trace_.calls[position].failed() && expected.result <= Result::open &&
        made.prototype().action != Action::query)
      throw skip_at(made, fmt::format("it returned {}, and {}", status,
                                      expected.reason.empty() ? "a driver may run out of resources"
                                                              : expected.reason));
  }

  /// If the program gave up at this call, and a driver is right to refuse it, says so.
  void account_for(std::size_t position, const Call& call, const Expectation& expected) const {
    if (position != fatal_call_ ||
        (expected.result != Result::refused && expected.result != Result::unsupported))
      return;
    const std::string words =
        fmt::format("call {}, {}, fails, and the program gave up there: {} (API {})", call.number,
                    trace::call_text(call), expected.reason, call.prototype().section);
    throw programs_fault(words);
  }

  void describe(const Call& made) {
    if (made.result.object.kind == Kind::context && !target_.info.image_formats) {
      ask_image_formats(target_.ask, target_.handle(made.result.object), target_.info);
      model_.describe(trace::Builder::device, target_.info);
    }
    if (made.function == Function::clSetUserEventStatus && made.args[1].number != CL_COMPLETE)
      has_lost_context_ = true;
    if (made.prototype().action != Action::create) return;
    for_each_made(made, [&](Object object) {
      if (object.kind != Kind::kernel) return;
      trace::KernelInfo info = ask_kernel(target_.ask, target_.handle(object));
      if (!info.name.empty()) model_.describe(object, std::move(info));
    });
  }

  static void require_valid(const model::Finding& finding) {
    if (is_undefined(finding)) throw programs_fault(finding_text(finding));
  }

  void take_findings() {
    for (; findings_seen_ < model_.findings().size(); ++findings_seen_)
      require_valid(model_.findings()[findings_seen_]);
  }

  void take_arrivals(const Call& made, const Expectation& expected) {
    for (const model::Arrival& arrival : model_.end(made, expected))
      check_arrival(arrival, target_);
    if (made.blocks() && target_.host_blocks.size() > kept_blocks_ + kept_blocks_ / 8)
      free_host_memory(256 << 20);
  }

  /// A driver may delete an object late, so up to `spare` bytes of deleted objects' memory are
  /// kept.
  void free_host_memory(Word spare) {
    const model::State& state = model_.state();
    for (auto block = target_.host_blocks.end(); block != target_.host_blocks.begin();) {
      const Object name = (--block)->first;
      const model::CommandId* command = model::State::find(state.host_sources, name);
      const Object* owner = model::State::find(state.host_owners, name);
      const model::Life* life = owner == nullptr ? nullptr : state.life(*owner);
      if (command != nullptr && !state.order.is_done(*command)) continue;
      if (life != nullptr && (life->references > 0 || life->dependents > 0 ||
                              is_busy(state, *state.memory(*owner)->storage)))
        continue;
      if (life != nullptr && block->second->size() <= spare) {
        spare -= block->second->size();
        continue;
      }
      block = target_.host_blocks.erase(block);
    }
    kept_blocks_ = target_.host_blocks.size();
  }

  void announce(const Call& call) {
    // The parent's time limit starts again after a check, so that it is one for each call.
    if (since_check_.elapsed() > 1s) {
      announce_({Phase::check});
      since_check_ = {};
      is_timing_announced_ = false;
    }
    // A message wakes the parent, which would take a core from the driver.
    if (!is_checked()) {
      if (!std::exchange(is_timing_announced_, true)) announce_({Phase::timing});
      return;
    }
    // A kernel that the model knows stays within its memory, and so excuses no crash.
    const bool launches = call["kernel"].object && call.prototype().command_type != 0 &&
                          !known_effect(model_.state(), call);
    has_launched_ = has_launched_ || launches;
    const bool builds = call.function == Function::clBuildProgram ||
                        call.function == Function::clCompileProgram ||
                        call.function == Function::clLinkProgram;
    announce_({launches || model_.runs_kernel() ? Phase::launch
               : builds                         ? Phase::build
                                                : Phase::transfer,
               std::string(call.prototype().name),
               has_launched_ ? std::string(trace::own_kernels) : ""});
  }

  const trace::Trace& trace_;
  std::function<void(const Activity&)> announce_;
  Timer* timer_;  ///< null unless the replay is timed
  SharedPrograms* shared_;
  Target target_;
  std::optional<std::size_t> fatal_call_;
  model::Model model_;
  Callbacks callbacks_;
  std::set<Object> sub_devices_;
  std::map<std::uint32_t, Lane> lanes_;
  std::list<BlockedCall> blocked_;
  std::map<std::size_t, Expectation> running_callbacks_;
  std::vector<Relocation> recorded_svm_;
  Stopwatch since_check_;
  std::size_t findings_seen_ = 0;
  std::size_t kept_blocks_ = 0;
  bool holds_addresses_ = false;
  bool has_launched_ = false;
  bool has_lost_context_ = false;
  bool is_timing_announced_ = false;
};

}  // namespace

Played play(const trace::Trace& trace, void* device,
            const std::function<void(const Activity&)>& announce, Timer* timer,
            SharedPrograms* shared) {
  // The driver may still run callbacks and commands that use the player's memory, so that is kept.
  static auto& players = *new std::list<Player>;
  Player& player = players.emplace_back(trace, trace::word_of(device), announce, timer, shared);
  try {
    Played played{.finding = player.play()};
    played.device = player.take_device_info();
    player.tidy();
    return played;
  } catch (const Ending& ending) {
    return {ending.failure};
  }
}

}  // namespace clbench::player
