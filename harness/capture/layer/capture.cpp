#include "harness/capture/layer/capture.hpp"

#include <utility>

#include "harness/capture/layer/host_pointers.hpp"
#include "harness/capture/layer/waiting.hpp"
#include "plans/device_limits.hpp"
#include "support/hash.hpp"

namespace clbench::layer {

using recording::LaunchEnd;
using recording::Reason;
using recording::stored_bytes;

namespace {

/// Returns about what the program adds to the file. Each text is stored once, compressed.
std::uint64_t new_bytes_of(const Program& program) {
  const std::string& text = program.binary ? program.binary->bytes : program.source;
  std::uint64_t bytes = process().spool.tallies().is_new(hash64(text)) ? text.size() / 2 : 0;
  for (const Program& unit : program.units) bytes += new_bytes_of(unit);
  return bytes;
}

}  // namespace

TimeBudget& budget_for(Purpose purpose) {
  return purpose == Purpose::keep     ? process().keeping
         : purpose == Purpose::sample ? process().sampling
                                      : process().watching;
}

Seconds reading_time(const Plan& plan) {
  return Seconds(100e-6 + static_cast<double>(device_bytes(plan)) / 2e9);
}

Capture::Capture(cl_command_queue queue, LaunchPlan launch, const Selection& selection,
                 std::span<const cl_event> wait_list)
    : queue_(queue),
      in_order_((asked<cl_command_queue_properties>(below().clGetCommandQueueInfo, queue,
                                                    CL_QUEUE_PROPERTIES) &
                 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0),
      launch_(std::move(launch)),
      record_{selection.number, std::get<Launch>(launch_.plan.steps.at(0)).kernel,
              described(asked<cl_device_id>(below().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
              launch_.plan},
      selection_(selection),
      budget_(budget_for(selection.purpose)) {
  inputs_.emplace(queue, launch_, wait_list);
}

Capture::~Capture() {
  if (event_ != nullptr) below().clReleaseEvent(event_);
}

bool Capture::wait(std::span<const cl_event> events) {
  const Stopwatch waiting;
  if (wait_if_safe(events)) return true;
  // The device may have been waiting for the program, which has then lost all this time.
  budget_.spend(waiting.elapsed());
  return false;
}

std::vector<cl_event> Capture::before_launch() {
  wait(inputs_->events());
  if (take_inputs() || in_order_) return {};
  return {inputs_->events().begin(), inputs_->events().end()};
}

void Capture::only_watch(Reason reason) {
  if (selection_.purpose != Purpose::watch) selection_.tally.last_refusal = reason;
  selection_.purpose = Purpose::watch;
  selection_.reason = reason;
  process().spool.release(std::exchange(reserved_bytes_, 0));
}

void Capture::find_room(std::vector<Snapshot>& inputs) {
  const recording::Spool& spool = process().spool;
  recording::KernelTally& tally = selection_.tally;
  if (!spool.tallies().is_new(hash64(fingerprint_of(record_.plan))))
    return only_watch(Reason::repeated);
  constexpr std::uint64_t usual_plan_bytes = 1024;
  const std::uint64_t bytes =
      stored_bytes(inputs) + usual_plan_bytes + new_bytes_of(record_.plan.programs.at(0));
  // The last third of the room is for samples, and for each kernel's first launch.
  if (tally.kept > 0 && bytes + spool.choices().bytes / 3 > spool.room())
    selection_.purpose = Purpose::sample;
  if (spool.tallies().kept >= recording::max_launches || !spool.reserve(bytes, tally)) {
    tally.too_large_to_keep = device_bytes(launch_.plan);
    return only_watch(Reason::no_room);
  }
  reserved_bytes_ = bytes;
  if (selection_.purpose != Purpose::keep) return;
  if (!spool.keep_frames(inputs)) return only_watch(Reason::no_disk);
  ++tally.kept;
  ++spool.tallies().kept;
}

bool Capture::take_inputs() {
  const cl_int progress = inputs_->progress();
  if (progress > CL_COMPLETE) return false;
  const Stopwatch taking;
  if (progress != CL_COMPLETE || points_outside_plan(launch_, *inputs_)) {
    inputs_.reset();
    only_watch(progress != CL_COMPLETE ? Reason::unreadable : Reason::host_pointer);
    budget_.spend(taking.elapsed() + reading_time(launch_.plan));
    return true;
  }
  std::vector<Snapshot> snapshots = inputs_->snapshots();
  inputs_.reset();
  const auto set_contents = [&] {
    for (std::size_t i = 0; i < snapshots.size(); ++i)
      record_.plan.buffers[i].contents = snapshots[i];
  };
  set_contents();
  if (selection_.purpose != Purpose::watch) {
    find_room(snapshots);
    set_contents();
  }
  const recording::Spool& spool = process().spool;
  if (selection_.purpose == Purpose::watch && stored_bytes(snapshots) > spool.room_for_failure()) {
    selection_.tally.too_large_to_watch = device_bytes(launch_.plan);
  } else {
    in_spool_ = spool.put(record_);
    if (!in_spool_ && selection_.purpose != Purpose::watch) only_watch(Reason::no_disk);
  }
  budget_.spend(taking.elapsed() + reading_time(launch_.plan));
  return true;
}

void Capture::after_launch(cl_int code, cl_event event) {
  code_ = code;
  if (code != CL_SUCCESS || (!inputs_ && !in_spool_)) return;
  below().clRetainEvent(event_ = event);
  if (selection_.purpose != Purpose::watch)
    outputs_.emplace(queue_, launch_, std::span(&event_, 1));
  below().clFlush(queue_);
  if (!inputs_ && wait({&event_, 1}) && outputs_) wait(outputs_->events());
  // Once the program goes on, its other commands could write to the memory before it is read.
  const bool is_only_order = in_order_ && process().with_objects([](const Objects& objects) {
    return objects.queues.size() == 1;
  });
  outputs_are_the_kernels_ = outputs_ && (is_only_order || outputs_->progress() == CL_COMPLETE);
}

void Capture::take_outputs() {
  const Stopwatch taking;
  const recording::Spool& spool = process().spool;
  std::vector<Snapshot> outputs = outputs_->snapshots();
  // A sample holds its own frames, and an output that equals an input takes no more room.
  std::vector<Snapshot> all;
  for (const Snapshot* input : snapshots_in(record_.plan)) all.push_back(*input);
  const std::uint64_t input_bytes = stored_bytes(all);
  all.insert(all.end(), outputs.begin(), outputs.end());
  const std::uint64_t bytes = stored_bytes(all) - input_bytes;
  if (spool.reserve(bytes, selection_.tally)) {
    reserved_bytes_ += bytes;
    if (selection_.purpose == Purpose::sample || spool.keep_frames(outputs))
      record_.after = std::move(outputs);
  }
  budget_.spend(taking.elapsed() + reading_time(launch_.plan));
}

bool Capture::advance() {
  if (inputs_ && !take_inputs()) return false;
  const recording::Spool& spool = process().spool;
  recording::KernelTally& tally = selection_.tally;
  if (!in_spool_) {
    tally.leave_out(selection_.reason);
    return true;
  }
  const cl_int progress = code_ == CL_SUCCESS ? progress_of({&event_, 1}) : code_;
  if (progress > CL_COMPLETE) return false;
  const bool failed = progress != CL_COMPLETE;
  const bool is_watched = selection_.purpose == Purpose::watch;
  // Only a kernel's first failure is kept beyond the limits.
  if (is_watched && !(failed && spool.tallies().is_new(~tally.key))) {
    spool.remove(record_);
    tally.leave_out(selection_.reason);
    return true;
  }
  const bool has_just_ended = record_.end == LaunchEnd::unfinished;
  record_.end = failed ? LaunchEnd::failed : LaunchEnd::finished;
  const cl_int reading = outputs_ ? outputs_->progress() : CL_INVALID_EVENT;
  if (reading == CL_COMPLETE && outputs_are_the_kernels_ && !failed && !is_watched) take_outputs();
  if ((has_just_ended || !record_.after.empty()) && !spool.put(record_) && has_just_ended &&
      !failed) {
    // The spool's copy says that the launch never ended, which is untrue.
    spool.remove(record_);
    only_watch(Reason::no_disk);
    tally.leave_out(Reason::no_disk);
    return true;
  }
  if (reading > CL_COMPLETE) return false;
  if (selection_.purpose == Purpose::sample && !(failed && spool.tallies().is_new(~tally.key)))
    spool.make_sample(record_, tally, selection_.position, reserved_bytes_);
  return true;
}

}  // namespace clbench::layer
