#include "harness/investigate/workaround/search.hpp"

#include "harness/investigate/workaround/changed_runner.hpp"
#include "harness/investigate/workaround/switches.hpp"
#include "harness/judge/reference/source_edits.hpp"
#include "results/names.hpp"
#include "results/report/views/workarounds.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

namespace clbench::workaround {
namespace {

/// Other sizes are tried only for a kernel that cannot tell how its work-items are grouped.
std::vector<Workaround> group_sizes_for(const Plan& plan) {
  const auto* launch = plan.steps.size() == 1 ? std::get_if<Launch>(plan.steps.data()) : nullptr;
  if (launch == nullptr || referee::may_use_work_groups(plan.programs.at(launch->program)))
    return {};
  std::vector<Workaround> tries;
  for (const std::size_t width : {0, 1, 4, 16, 64}) {
    std::vector<std::size_t> local(width == 0 ? 0 : launch->global.size(), 1);
    if (width != 0) local[0] = width;
    if (local != launch->local && (width == 0 || launch->global[0] % width == 0))
      tries.push_back({.local_size = local, .effect = "groups the work-items otherwise"});
  }
  return tries;
}

/// Returns the least time by the host's clock, which every driver has; nothing if it fails.
std::optional<double> time_under(ChangedRunner& runner, Recipe recipe, const Workaround& change) {
  if (auto* plan = std::get_if<Plan>(&recipe)) {
    plan->timed = true;
    plan->oracle = {};
    for (Buffer& buffer : plan->buffers)
      buffer.reset |= !std::holds_alternative<Poison>(buffer.contents);
  }
  const jobs::Outcome outcome = runner.run(recipe, change, jobs::Process::fresh);
  if (outcome.failure || outcome.samples.empty()) return std::nullopt;
  return std::ranges::min(outcome.samples, {}, &protocol::PassTime::host_ns).host_ns;
}

}  // namespace

std::vector<Workaround> changes_for(const Recipe& recipe, const DriverBuild& driver) {
  std::vector<Workaround> changes = switches_for(driver);
  if (const auto* plan = std::get_if<Plan>(&recipe)) {
    std::ranges::copy(group_sizes_for(*plan), std::back_inserter(changes));
  } else {
    std::erase_if(changes, [](const Workaround& one) { return one.env.empty(); });
  }
  return changes;
}

bool cures(ChangedRunner& runner, const reproduce::Bug& bug, const Recipe& recipe,
           Workaround& change, std::ostream& log) {
  const reproduce::Reproduction tried = runner.try_cure(bug, recipe, change);
  const Status status = tried.failures.empty() ? Status::pass : tried.failures.front().status;
  log << fmt::format("{:<11} with {}\n", name_of(status), report::workaround_line(change))
      << std::flush;
  change.passes = tried.attempts;
  return status == Status::pass;
}

std::vector<Workaround> find_workarounds(const reproduce::Bug& bug, const Recipe& recipe,
                                         jobs::Runner& runner, std::ostream& log,
                                         std::size_t most) {
  ChangedRunner changed(runner);
  std::vector<Workaround> found;
  for (Workaround& change : changes_for(recipe, runner.driver().build)) {
    if (found.size() == most) break;
    if (!cures(changed, bug, recipe, change, log)) continue;
    change.time_ns = time_under(changed, recipe, change);
    found.push_back(std::move(change));
  }
  if (found.empty()) return found;
  std::ranges::stable_sort(found, {},
                           [](const Workaround& one) { return one.time_ns.value_or(INFINITY); });
  auto base = bug.failure.status == Status::wrong ? time_under(changed, recipe, {}) : std::nullopt;
  if (!base) base = found.front().time_ns;
  for (Workaround& one : found) {
    if (one.time_ns && base) one.slowdown = *one.time_ns / *base;
  }
  return found;
}

void shorten_hangs(const reproduce::Bug& bug, jobs::Runner& runner) {
  if (bug.failure.status != Status::timeout) return;
  drivers::ChildLimits limits = runner.limits();
  limits.timeout = std::min(limits.timeout, Seconds(5));
  runner.set_limits(limits);
}

}  // namespace clbench::workaround
