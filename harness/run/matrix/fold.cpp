#include "harness/run/matrix/fold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <set>
#include "harness/run/matrix/timing.hpp"
#include "plans/trace/stream.hpp"
#include "results/names.hpp"
#include "results/profile_rounds.hpp"

namespace clbench::matrix {
namespace {

/// A result with a failed attempt is that failure, however many others passed.
void add_attempt(Result& result, const std::optional<Failure>& failure) {
  ++result.attempts;
  if (!failure) return;
  // A later skip, or the host's trouble, neither clears a failure nor counts as more of it.
  if (!result.failures.empty() &&
      (failure->status == Status::error || failure->status == Status::skip) &&
      failure->status != result.status) {
    --result.attempts;
    return;
  }
  if (result.failures.empty()) {
    result.status = failure->status;
    result.detail = failure->detail;
    if (is_failure(failure->status)) result.phase = failure->activity.phase;
  }
  if (is_failure(failure->status)) result.failures.push_back(*failure);
}

std::vector<Result> fold_parts(std::span<const jobs::Outcome> outcomes, const Result& whole) {
  std::map<std::string, Result> by_name;
  std::set<std::string> timed;
  for (const jobs::Outcome& outcome : outcomes) {
    for (const jobs::Part& part : outcome.parts) {
      Result& result = by_name[part.name];
      if (result.attempts == 0) {
        result = {.case_id = whole.case_id + "/" + part.name,
                  .target = whole.target,
                  .status = Status::pass,
                  .fingerprint = part.fingerprint.empty() ? whole.fingerprint : part.fingerprint};
      }
      add_attempt(result, part.failure);
      if (!part.times_ns.empty()) timed.insert(part.name);
      // A program's times count only if the program passed.
      if (!whole.timing || part.times_ns.empty()) continue;
      if (!result.timing) {
        result.timing = Timing{.clock = Clock::program,
                               .pairing = whole.timing->pairing,
                               .work = part.work,
                               .yardstick_ns = whole.timing->yardstick_ns,
                               .group = whole.timing->group};
      }
      result.timing->rounds.push_back(part.times_ns);
    }
  }
  std::vector<Result> results;
  for (auto& [name, result] : by_name) {
    if (result.status != Status::pass) result.timing.reset();
    if (!result.failures.empty()) result.parameters = whole.parameters;
    if (whole.status == Status::pass || !timed.contains(name) || !result.failures.empty())
      results.push_back(std::move(result));
  }
  return results;
}

KeptFile profile_file_of(std::span<const jobs::Outcome> outcomes) {
  std::vector<std::vector<ProfileEntry>> rounds;
  for (const jobs::Outcome& outcome : outcomes) rounds.push_back(outcome.entries);
  return profile_file(joined_rounds(rounds));
}

}  // namespace

const jobs::Outcome* first_not_passed(std::span<const jobs::Outcome> outcomes) {
  const auto found = std::ranges::find_if(
      outcomes, [](const jobs::Outcome& one) { return one.failure.has_value(); });
  return found == outcomes.end() ? nullptr : &*found;
}

Timing timing_of(std::span<const jobs::Outcome> outcomes, const TimedWith& timed_with) {
  const jobs::Job& job = *outcomes.back().job;
  std::vector<std::vector<protocol::PassTime>> rounds;
  for (const jobs::Outcome& outcome : outcomes) rounds.push_back(outcome.samples);
  Timing timing = timing_from(rounds, job.steps);
  if (job.clock != Clock::event) {
    timing.clock = job.clock;
    timing.other_clock.clear();
  }
  timing.pairing = timed_with.pairing;
  timing.work = job.work;
  timing.yardstick_ns = timed_with.yardstick_ns;
  timing.group = timed_with.group;
  return timing;
}

std::vector<Result> fold(const CellRecord& record, const TimedWith& timed_with) {
  Result result = record.untried;
  const std::vector<jobs::Outcome>& outcomes = record.outcomes;
  if (outcomes.empty()) return {result};

  const jobs::Outcome* failed = first_not_passed(outcomes);
  const jobs::Outcome& decisive = failed != nullptr ? *failed : outcomes.front();
  result.status = Status::pass;
  result.detail = decisive.finding;
  result.pictures = decisive.pictures.empty() ? outcomes.front().pictures : decisive.pictures;
  if (decisive.job) result.fingerprint = decisive.job->fingerprint;
  for (const jobs::Outcome& outcome : outcomes) {
    add_attempt(result, outcome.failure);
    if (result.files.empty()) result.files = outcome.files;
    const auto peak = static_cast<std::int64_t>(outcome.peak_memory);
    if (peak > result.peak_memory.value_or(0)) result.peak_memory = peak;
  }
  if (failed == nullptr) {
    if (const auto* met = std::get_if<Plan>(&decisive.job->payload))
      result.status = met->oracle.status_if_met;
    result.build_ns = decisive.build_ns;
    result.transfer_ns = decisive.transfer_ns;
    if (decisive.job->timed) result.timing = timing_of(outcomes, timed_with);
    if (!decisive.entries.empty()) result.files.push_back(profile_file_of(outcomes));
  } else if (!result.failures.empty()) {
    const auto* plan = failed->job ? std::get_if<Plan>(&failed->job->payload) : nullptr;
    if (plan != nullptr) result.plan = packed(*plan);
    const auto* calls = failed->job ? std::get_if<trace::Trace>(&failed->job->payload) : nullptr;
    if (calls != nullptr) result.plan = packed(*calls);
  }
  if (result.batch_failure) {
    result.detail += result.detail.empty() ? "" : "; ";
    result.detail += failed != nullptr ? "that was beside other cases, and it passed alone"
                                       : fmt::format("passed alone, after a {} beside other cases",
                                                     name_of(result.batch_failure->failure.status));
  }
  std::vector<Result> results = fold_parts(outcomes, result);
  if (decisive.job && decisive.job->times_only_parts) result.timing.reset();
  results.insert(results.begin(), std::move(result));
  return results;
}

}  // namespace clbench::matrix
