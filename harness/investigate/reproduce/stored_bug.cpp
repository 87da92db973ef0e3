#include "harness/investigate/reproduce/stored_bug.hpp"

#include "harness/config/user_cases.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/matrix/selection.hpp"
#include "plans/trace/stream.hpp"
#include "results/names.hpp"
#include "results/report/format.hpp"
#include "support/error.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace clbench::reproduce {
namespace {

/// Release 1.0.0 stored plans without the values that they should give.
bool can_show(const Plan& plan, const Failure& failure) {
  const Oracle& oracle = plan.oracle;
  return !is_of_values(failure) || oracle.check || !oracle.assertions.empty();
}

/// Prefers the device at the stored index, then one of the stored type, then a CPU. A failure is
/// never moved to a GPU that the user did not name, since it could take that down.
std::optional<std::size_t> chosen_device(const drivers::Driver& driver, const Device& stored,
                                         const std::string& choice) {
  std::optional<std::size_t> best;
  int best_rank = 0;
  for (std::size_t i = 0; i < driver.devices.size(); ++i) {
    const Device& device = driver.devices[i].identity;
    const int rank = !choice.empty()              ? int{matrix::device_matches(choice, device)}
                     : device.type != stored.type ? int{device.type == "cpu"}
                                                  : 2 + int{device.index == stored.index};
    if (rank > best_rank) best = i, best_rank = rank;
  }
  return best;
}

}  // namespace

Bug bug_of(const signatures::Example& example, const Policy& policy) {
  const Result& result = example.result;
  Bug bug{example.failure, result.case_id, {.attempts = result.attempts}, policy};
  bug.rate.failures = static_cast<int>(std::ranges::count_if(
      result.failures, [&](const Failure& failure) { return is_same_bug(bug, failure); }));
  return bug;
}

Recipe recipe_of(const signatures::Example& example, const config::Settings& settings,
                 const DeviceFacts& device) {
  const Result& result = example.result;
  const bool has_plan = !result.plan.json.empty();
  if (trace::is_trace(result.plan)) return trace::unpacked_trace(result.plan);
  if (has_plan) {
    if (Plan plan = unpacked(result.plan); can_show(plan, example.failure)) return plan;
  }
  for (const Case& test : config::all_cases(settings)) {
    const bool is_part = test.has_parts && result.case_id.starts_with(test.id + '/');
    if (!test.open || (test.id != result.case_id && !is_part)) continue;
    Recipe recipe = test.open()(device);
    const auto* plan = std::get_if<Plan>(&recipe);
    if (!has_plan || (plan != nullptr && fingerprint_of(*plan) == result.fingerprint))
      return recipe;
  }
  if (has_plan)
    throw InputError(
        fmt::format("{} was stored without its expected values, and the settings no longer have "
                    "that very case. Run it again with `bench run`, and use that failure",
                    result.case_id));
  throw InputError(
      fmt::format("{} has no kernel of its own, and is not in the settings. Add it as a "
                  "[[command]], or `bench record` it and take the signature of its replay",
                  result.case_id));
}

jobs::Runner runner_for(jobs::RunContext& context, const signatures::Example& example,
                        const config::Settings& settings, const RunnerChoice& choice) {
  const Target& target = *example.result.target;
  const std::string name = choice.driver.empty() ? target.driver.name : choice.driver;
  const drivers::ChildLimits limits{
      .timeout = drivers::timeout_from(choice.timeout ? choice.timeout : example.failure.timeout_s),
      .trace = choice.trace};
  const drivers::Driver named =
      matrix::selected_drivers(drivers::find_drivers(settings), {.drivers = {name}}).at(0);
  drivers::Driver driver = drivers::listed_drivers(context.supervisor, {named}, {}).at(0);
  if (!driver.problem.empty())
    throw UnusableDriver(fmt::format("{} is unusable: {}", name, driver.problem));
  const auto device = chosen_device(driver, target.device, choice.device);
  if (!device)
    throw UnusableDriver(
        fmt::format("{} has no device '{}' here; `bench devices` lists those that it has", name,
                    choice.device.empty() ? target.device.type : choice.device));
  return {context, std::move(driver), *device, limits};
}

std::string reproduction_words(const Reproduction& found, const signatures::Example& example,
                               const DriverBuild& driver) {
  const std::string& id = example.result.case_id;
  if (found.answer == Answer::yes)
    return fmt::format("{} has the same bug on {}, at attempt {}: {}", id, driver.name,
                       found.attempts, found.failures.front().detail);
  if (found.other && signatures::has_signature(found.other->status))
    return fmt::format("{} fails in another way on {}, with the status {}: {}", id, driver.name,
                       name_of(found.other->status), found.other->detail);
  if (found.other)
    return fmt::format("{} could not be tried on {}: {}", id, driver.name, found.other->detail);
  const std::string attempts = report::counted(static_cast<std::size_t>(found.attempts), "attempt");
  if (driver == example.result.target->driver)
    return fmt::format(
        "{} passed {} on {}, which is the very build that failed. So the failure is not known to "
        "be mended: it is rare, or it needs something that was not stored",
        id, attempts, driver.name);
  return driver.name == example.result.target->driver.name
             ? fmt::format("{} no longer fails on {}: it passed {}", id, driver.name, attempts)
             : fmt::format("{} passed {} on {}", id, attempts, driver.name);
}

}  // namespace clbench::reproduce
