#include "plans/trace/opencl.hpp"

#include "harness/run/player/timer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/run/player/breakdown.hpp"
#include "harness/run/player/endings.hpp"
#include "plans/trace/text.hpp"

namespace clbench::player {
namespace {

Arg with_profiling(const Arg& properties) {
  std::vector<Arg> items{
      CL_QUEUE_PROPERTIES,
      model::property(properties, CL_QUEUE_PROPERTIES).value_or(0) | CL_QUEUE_PROFILING_ENABLE};
  for (std::size_t i = 0; properties.item(i).number != 0; i += 2) {
    if (properties.item(i).number != CL_QUEUE_PROPERTIES)
      items.insert(items.end(), {properties.item(i), properties.item(i + 1)});
  }
  items.emplace_back(0);
  return Arg::list(std::move(items));
}

bool would_be_held(const Call& call, const model::State& state) {
  const model::Queue* queue = model::State::find(state.queues, state.queue_of(call));
  return queue != nullptr &&
         state.order.would_be_held(queue->id, state.awaited_by(call), model::order_kind_of(call));
}

std::int32_t wait_for(Target& target, Word event) {
  return target.ask(Function::clWaitForEvents, {1, trace::word_of(&event)});
}

}  // namespace

void enable_profiling(trace::Trace& trace) {
  for (Call& call : trace.calls) {
    if (call.failed()) continue;
    if (call.function == Function::clCreateCommandQueue)
      call.at("properties").number |= CL_QUEUE_PROFILING_ENABLE;
    if (call.function == Function::clCreateCommandQueueWithProperties)
      call.at("properties") = with_profiling(call["properties"]);
  }
}

bool is_grossly_different(std::span<const std::uint8_t> recorded,
                          std::span<const std::uint8_t> found) {
  // A few words may be a count or a sum that depends on the order of atomic operations.
  constexpr std::size_t fewest_words = 16;
  const auto old_words = view_as<std::uint32_t>(recorded);
  const auto new_words = view_as<std::uint32_t>(found);
  std::size_t written = 0;
  std::size_t different = 0;
  for (std::size_t i = 0; i < std::min(old_words.size(), new_words.size()); ++i) {
    if (old_words[i] == 0) continue;
    const auto before = std::bit_cast<float>(old_words[i]);
    const bool is_near =
        std::abs(std::bit_cast<float>(new_words[i]) - before) <= std::abs(before) / 100;
    ++written;
    if (old_words[i] != new_words[i] && !is_near) ++different;
  }
  // Rounding changes the low word of every double, which is half of the words.
  return written >= fewest_words && 4 * different > 3 * written;
}

Word Timer::invoke(Target& target, std::size_t position, void* function, trace::Words words,
                   const model::State& state) {
  const Call& call = trace_.calls[position];
  const bool has_work = enqueues_work(call);
  const bool is_held = has_work && would_be_held(call, state);
  const std::size_t event_position = call.prototype().event.value_or(0);
  Word own_event = 0;
  if (has_work && words.at(event_position) == 0)
    words.at(event_position) = trace::word_of(&own_event);
  const Word result =
      time(position, HostSpan::Role::call, [&] { return trace::invoke(function, words); });
  if (!has_work || status_of(call, words, result) != CL_SUCCESS) return result;

  const Pending pending{position, timeline_.host.back().time,
                        *trace::pointer_of<Word>(words.at(event_position)),
                        static_cast<model::CommandId>(state.commands.size())};
  if (pending.event == 0) throw skip_at(call, "the driver gave its command no event");
  if (own_event == 0) target.ask(Function::clRetainEvent, {pending.event});
  if (is_held) {
    held_.push_back(pending);
    return result;
  }
  // A command may run before its call returns, so with no event to tell, the call is part of it.
  if (is_serial_ && !call.blocks()) wait_serially(target, pending, pending.enqueued.begin_ns);
  pending_.push_back(pending);
  return result;
}

void Timer::collect(Target& target, const Call& made, const model::State& state) {
  if (made.function == Function::clSetUserEventStatus) {
    std::erase_if(held_, [&](const Pending& held) {
      if (held.command < state.commands.size() && state.order.is_held(held.command)) return false;
      if (is_serial_) wait_serially(target, held, clock_.elapsed_ns());
      pending_.push_back(held);
      return true;
    });
  }
  // Asking about a command that is still running would slow it down.
  if (!is_serial_ && !made.blocks()) return;
  while (!pending_.empty() && take_if_complete(target, pending_.front())) pending_.pop_front();
}

void Timer::finish(Target& target, const model::State& state) {
  // A command may wait for one of another queue, which only a flush is sure to start.
  for (const auto& [key, queue] : state.queues) {
    const Object name{Kind::queue, static_cast<std::uint32_t>(key)};
    if (!pending_.empty() && state.life(name)->references > 0)
      target.ask(Function::clFlush, {target.handle(name)});
  }
  for (const Pending& pending : pending_) {
    if (pending.command < state.commands.size() && state.order.is_done(pending.command)) continue;
    time(pending.position, HostSpan::Role::ending, [&] { return wait_for(target, pending.event); });
  }
  for (const Pending& pending : pending_) {
    // A status may lag behind the return of the command's own blocking call.
    wait_for(target, pending.event);
    if (!take_if_complete(target, pending))
      throw skip_at(trace_.calls[pending.position], "its command never completed");
  }
  pending_.clear();
  std::ranges::sort(events_, {}, &EventTimes::position);
}

void Timer::wait_serially(Target& target, const Pending& pending, double begin_ns) {
  wait_for(target, pending.event);
  timeline_.commands.push_back({pending.position, {begin_ns, clock_.elapsed_ns()}});
}

bool Timer::take_if_complete(Target& target, const Pending& pending) {
  const Call& call = trace_.calls[pending.position];
  cl_int status = CL_COMPLETE;
  target.ask(Function::clGetEventInfo, {pending.event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                        sizeof status, trace::word_of(&status)});
  if (status < 0) throw skip_at(call, "its command ended with " + trace::status_text(status));
  if (status != CL_COMPLETE) return false;
  EventTimes times{pending.position, pending.enqueued, clock_.elapsed_ns()};
  const auto ask_for = [&](cl_profiling_info name, std::uint64_t& value) {
    return target.ask(Function::clGetEventProfilingInfo,
                      {pending.event, name, sizeof value, trace::word_of(&value)}) == CL_SUCCESS;
  };
  if (!is_serial_ && ask_for(CL_PROFILING_COMMAND_QUEUED, times.queued) &&
      ask_for(CL_PROFILING_COMMAND_START, times.start) &&
      ask_for(CL_PROFILING_COMMAND_END, times.end) && times.start != 0 && times.start <= times.end)
    events_.push_back(times);
  target.ask(Function::clReleaseEvent, {pending.event});
  if (checks_data) compare_data(target, call);
  return true;
}

void Timer::compare_data(Target& target, const Call& call) {
  const auto position = call.prototype().find("ptr");
  if (!position || call.prototype().parameters[*position].direction != trace::Direction::out)
    return;
  const Arg& recorded = call.args[*position];
  const auto block = target.host_blocks.find(recorded.object);
  if (recorded.data().empty() || block == target.host_blocks.end()) return;
  ++compared_reads_;
  if (is_grossly_different(recorded.data().bytes(),
                           gathered(block->second->start(), block->second->region.simplified())) &&
      different_reads_++ == 0)
    first_different_read_ = call.number;
}

Timeline Timer::timeline() const {
  return {timeline_.host, is_serial_ ? timeline_.commands : on_host_clock(events_)};
}

std::string Timer::finding() const {
  if (different_reads_ == 0) return "";
  return fmt::format(
      "{} of {} reads, from call {} on, gave quite other data than in the recording, so the "
      "kernels "
      "may not have done the program's work; `bench replay` checks their values",
      different_reads_, compared_reads_, first_different_read_);
}

}  // namespace clbench::player
