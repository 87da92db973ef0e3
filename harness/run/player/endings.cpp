#include "harness/run/player/endings.hpp"

#include <fmt/format.h>

#include <set>

#include "plans/trace/text.hpp"

namespace clbench::player {

Ending skip_at(const trace::Call& call, std::string_view reason) {
  const bool is_foreign = call.function == trace::Function::extension_call;
  const std::string name =
      is_foreign ? call.args[0].data().text().substr(0, 80) : std::string(call.prototype().name);
  return Ending(
      {.status = Status::skip,
       .activity = {Phase::transfer, name},
       .detail = fmt::format("the replay stops at call {}, {}: {}", call.number, name, reason)});
}

Ending drivers_fault(const model::Deviation& deviation) {
  const std::string name(prototype_of(deviation.function).name);
  Failure failure{.status = deviation.error ? Status::api_error : Status::wrong,
                  .activity = {Phase::transfer, name},
                  .detail = fmt::format("call {}, {}: {}. The rule (API {}): {}", deviation.call,
                                        name, deviation.detail, deviation.section, deviation.rule)};
  failure.rule = deviation.rule;
  if (deviation.error) failure.api_error = trace::status_text(*deviation.error);
  return Ending(std::move(failure));
}

Ending programs_fault(std::string_view words) {
  return Ending({.status = Status::error,
                 .activity = {Phase::check},
                 .detail = fmt::format("{}{}", trace::misuse_words, words)});
}

std::optional<std::size_t> fatal_call(const trace::Trace& trace) {
  using trace::Action;
  if (!trace.program_failed || trace.calls_left_out > 0) return std::nullopt;
  std::set<std::uint32_t> ended_in_driver;
  for (std::size_t position = trace.calls.size(); position-- > 0;) {
    const trace::Call& call = trace.calls[position];
    const Action action = call.prototype().action;
    if (call.returns_after == trace::Call::never && action != Action::host)
      ended_in_driver.insert(call.thread);
    if (call.failed() && action != Action::query)
      return ended_in_driver.contains(call.thread) ? std::nullopt : std::optional(position);
    if (call.status && (action == Action::create || action == Action::enqueue)) break;
  }
  return std::nullopt;
}

}  // namespace clbench::player
