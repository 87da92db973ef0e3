#include "harness/capture/layer/capture.hpp"

#include "harness/capture/layer/waiting.hpp"
#include "plans/device_limits.hpp"
#include "plans/packed_bytes.hpp"
#include "support/hash.hpp"

namespace clbench::layer {

using recording::LaunchEnd;
using recording::Reason;

Seconds reading_time(const Plan& plan) {
  return Seconds(50e-6 + static_cast<double>(device_bytes(plan)) / 2e9);
}

Capture::Capture(cl_command_queue queue, LaunchPlan launch, std::uint64_t number,
                 recording::KernelTally& tally, std::optional<Reason> surplus,
                 std::span<const cl_event> wait_list)
    : queue_(queue),
      in_order_((asked<cl_command_queue_properties>(below().clGetCommandQueueInfo, queue,
                                                    CL_QUEUE_PROPERTIES) &
                 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0),
      launch_(std::move(launch)),
      record_{number, std::get<Launch>(launch_.plan.steps.at(0)).kernel,
              described(asked<cl_device_id>(below().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
              launch_.plan},
      tally_(tally),
      surplus_(surplus),
      account_(surplus ? process().watching_s : process().keeping_s) {
  // The program may have meant to flush those later.
  for (cl_event event : wait_list) {
    if (auto* other =
            asked<cl_command_queue>(below().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE))
      below().clFlush(other);
  }
  inputs_.emplace(queue, launch_, wait_list);
}

Capture::~Capture() {
  if (event_ != nullptr) below().clReleaseEvent(event_);
}

void Capture::spend(Seconds time) {
  account_ = account_ + (time + reading_time(launch_.plan)).count();
}

std::vector<cl_event> Capture::before_launch() {
  wait_if_safe(inputs_->events());
  if (take_inputs() || in_order_) return {};
  return {inputs_->events().begin(), inputs_->events().end()};
}

bool Capture::has_room(std::vector<Snapshot>& snapshots, std::size_t other_bytes) {
  std::vector<Snapshot*> all;
  all.reserve(snapshots.size());
  for (Snapshot& snapshot : snapshots) all.push_back(&snapshot);
  return process().spool.keep_frames(all, other_bytes);
}

bool Capture::take_inputs() {
  const cl_int progress = inputs_->progress();
  if (progress > CL_COMPLETE) return false;
  const Stopwatch taking;
  std::vector<Snapshot> snapshots =
      progress == CL_COMPLETE ? inputs_->snapshots() : std::vector<Snapshot>{};
  inputs_.reset();
  if (progress != CL_COMPLETE) {
    surplus_ = Reason::unreadable;
    return true;
  }
  const auto set_contents = [&] {
    for (std::size_t i = 0; i < snapshots.size(); ++i)
      record_.plan.buffers[i].contents = snapshots[i];
  };
  set_contents();
  recording::Tallies& tallies = process().spool.tallies();
  if (!surplus_ && !tallies.is_new(hash64(fingerprint_of(record_.plan))))
    surplus_ = Reason::repeated;
  if (!surplus_) {
    constexpr std::size_t usual_plan_bytes = 1024;
    const Program& program = record_.plan.programs.at(0);
    const std::size_t source_bytes =
        tallies.is_new(hash64(program.source)) ? program.source.size() / 2 : 0;
    if (tallies.kept >= recording::max_launches ||
        !has_room(snapshots, usual_plan_bytes + source_bytes))
      surplus_ = Reason::no_room;
    set_contents();
  }
  if (!surplus_) ++tally_.kept, ++tallies.kept;
  // Even the launch that fails must leave the file near its size.
  Blobs frames;
  for (const Snapshot& snapshot : snapshots) snapshot_json(snapshot, frames);
  in_spool_ = PackedPlan{"", std::move(frames)}.size() <= process().spool.choices().bytes / 10;
  if (in_spool_) process().spool.put(record_);
  spend(taking.elapsed());
  return true;
}

void Capture::after_launch(cl_int code, cl_event event) {
  code_ = code;
  if (code != CL_SUCCESS || (!inputs_ && !in_spool_)) return;
  below().clRetainEvent(event_ = event);
  if (!surplus_) outputs_.emplace(queue_, launch_, std::span(&event_, 1));
  below().clFlush(queue_);
  if (!inputs_) {
    wait_if_safe({&event_, 1});
    if (outputs_) wait_if_safe(outputs_->events());
  }
  // Once the program goes on, its other commands could write there first.
  const bool is_only_order = in_order_ && process().with_objects([](const Objects& objects) {
    return objects.queues.size() == 1;
  });
  outputs_are_true_ = outputs_ && (is_only_order || outputs_->progress() == CL_COMPLETE);
}

bool Capture::advance() {
  if (inputs_ && !take_inputs()) return false;
  const recording::Spool& spool = process().spool;
  if (!in_spool_) {
    tally_.leave_out(surplus_.value_or(Reason::unreadable));
    return true;
  }
  const cl_int progress = code_ == CL_SUCCESS ? progress_of({&event_, 1}) : code_;
  if (progress > CL_COMPLETE) return false;
  const bool failed = progress != CL_COMPLETE;
  if (surplus_ && !(failed && spool.tallies().is_new(~tally_.key))) {
    spool.remove(record_);
    tally_.leave_out(*surplus_);
    return true;
  }
  const bool is_news = record_.end == LaunchEnd::unfinished;
  record_.end = failed ? LaunchEnd::failed : LaunchEnd::finished;
  const cl_int reading = outputs_ ? outputs_->progress() : CL_INVALID_EVENT;
  if (reading == CL_COMPLETE && outputs_are_true_ && !failed) {
    const Stopwatch taking;
    std::vector<Snapshot> snapshots = outputs_->snapshots();
    if (has_room(snapshots, 0)) record_.after = std::move(snapshots);
    spend(taking.elapsed());
  }
  if (is_news || !record_.after.empty()) spool.put(record_);
  return reading <= CL_COMPLETE;
}

}  // namespace clbench::layer
