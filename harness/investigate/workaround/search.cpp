#include "harness/investigate/workaround/search.hpp"

#include <algorithm>
#include <cmath>
#include "harness/investigate/workaround/switches.hpp"
#include "harness/judge/reference/traits.hpp"
#include "harness/run/jobs/run.hpp"
#include "plans/build_options.hpp"
#include "results/signature/signature.hpp"

namespace clbench::workaround {
namespace {

/// Only for a kernel that cannot tell how its work-items are grouped.
std::vector<Workaround> group_sizes_for(const Plan& plan) {
  const auto* launch = plan.steps.size() == 1 ? std::get_if<Launch>(plan.steps.data()) : nullptr;
  if (launch == nullptr || referee::traits_of(plan).uses_groups) return {};
  std::vector<Workaround> tries;
  for (const std::size_t width : {0, 1, 4, 16, 64}) {
    std::vector<std::size_t> local(width == 0 ? 0 : launch->global.size(), 1);
    if (width != 0) local[0] = width;
    if (local != launch->local && (width == 0 || launch->global[0] % width == 0))
      tries.push_back({.local_size = local, .effect = "groups the work-items otherwise"});
  }
  return tries;
}

class Trier {
 public:
  Trier(jobs::RunContext& context, const Search& search) : context_(context), search_(search) {}

  /// One attempt, in a new process with an empty kernel cache.
  jobs::Outcome attempt(Recipe recipe, const Workaround& change) const {
    drivers::Driver driver = *search_.driver;
    for (const auto& [name, value] : change.env) driver.build.environment[name] = value;
    if (auto* plan = std::get_if<Plan>(&recipe)) {
      for (Program& program : plan->programs) add_options(program, change.options);
      if (change.local_size) std::get<Launch>(plan->steps.at(0)).local = *change.local_size;
    }
    const drivers::DriverDevice& device =
        driver.devices.at(static_cast<std::size_t>(search_.device));
    auto planned = jobs::job_for([&](const DeviceFacts&) { return recipe; }, device.facts);
    auto* job = std::get_if<jobs::Job>(&planned);
    if (job == nullptr) return {.failure = Failure{.status = Status::skip}};
    job->cache_key.clear();
    return jobs::run_job(context_, {.job = std::make_shared<const jobs::Job>(std::move(*job)),
                                    .driver = &driver,
                                    .device = &device,
                                    .limits = search_.limits});
  }

  /// The least time by the host's clock, which every driver has; nothing if the attempt failed.
  std::optional<double> time_of(Recipe recipe, const Workaround& change) const {
    if (auto* plan = std::get_if<Plan>(&recipe)) {
      plan->timed = true;
      plan->oracle = {};
      for (Buffer& buffer : plan->buffers)
        buffer.reset |= !std::holds_alternative<Poison>(buffer.contents);
    }
    const jobs::Outcome outcome = attempt(std::move(recipe), change);
    if (outcome.failure || outcome.samples.empty()) return std::nullopt;
    return std::ranges::min(outcome.samples, {}, &protocol::PassTime::host_ns).host_ns;
  }

 private:
  jobs::RunContext& context_;
  const Search& search_;
};

Status worst_of(const jobs::Outcome& outcome) {
  for (const jobs::Part& part : outcome.parts) {
    if (part.failure && signatures::has_signature(part.failure->status))
      return part.failure->status;
  }
  return outcome.status();
}

}  // namespace

std::optional<std::vector<Workaround>> find_workarounds(
    jobs::RunContext& context, const Search& search,
    const std::function<void(const Workaround&, Status)>& report) {
  const Trier trier(context, search);
  // So many that a change with no effect passes them all less than one time in two hundred.
  const int repeats =
      std::clamp(static_cast<int>(
                     std::ceil(std::log(0.005) / std::log1p(-std::min(search.failure_rate, 0.9)))),
                 3, 60);
  const auto status_under = [&](Workaround& change) {
    Status status = Status::pass;
    while (change.passes < repeats &&
           (status = worst_of(trier.attempt(search.recipe, change))) == Status::pass)
      ++change.passes;
    return status;
  };
  Workaround nothing;
  const Status plain = status_under(nothing);
  if (!signatures::has_signature(plain)) return std::nullopt;

  const auto* plan = std::get_if<Plan>(&search.recipe);
  std::vector<Workaround> tries = switches_for(search.driver->build.platform);
  if (plan == nullptr) std::erase_if(tries, [](const Workaround& one) { return one.env.empty(); });
  if (plan != nullptr) std::ranges::copy(group_sizes_for(*plan), std::back_inserter(tries));
  std::vector<Workaround> found;
  for (Workaround& change : tries) {
    const Status status = status_under(change);
    report(change, status);
    if (status != Status::pass) continue;
    change.time_ns = trier.time_of(search.recipe, change);
    found.push_back(std::move(change));
  }
  std::ranges::stable_sort(found, {},
                           [](const Workaround& one) { return one.time_ns.value_or(INFINITY); });
  if (found.empty()) return found;
  auto base = plain == Status::wrong ? trier.time_of(search.recipe, {}) : std::nullopt;
  if (!base) base = found.front().time_ns;
  for (Workaround& one : found) {
    if (one.time_ns && base) one.slowdown = *one.time_ns / *base;
  }
  return found;
}

}  // namespace clbench::workaround
