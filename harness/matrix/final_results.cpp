#include "harness/matrix/final_results.hpp"

#include <fmt/format.h>

#include "support/hash.hpp"
#include "support/text.hpp"
#include "workloads/catalogue.hpp"

namespace clbench {
namespace {

/// A result with a failed attempt is that failure, however many others passed.
void follow_first_failure(Result& result) {
  const Failure& first = result.failures.front();
  result.status = first.status;
  result.phase = first.activity.phase;
  result.detail = first.detail;
  result.timing.reset();
  result.build_ns.reset();
  result.transfer_ns.reset();
}

std::string rerun_command(const Rig& rig, const Case& test, const Target& target) {
  std::string command = "bench run";
  if (!rig.settings.file.empty())
    command += " --config " + shell_quoted(rig.settings.file.string());
  command += fmt::format(" --driver {} --device {} --case {}", shell_quoted(target.driver.name),
                         target.device.index, shell_quoted(glob_escaped(test.id)));
  const Seconds timeout = rig.options.limits.timeout;
  return timeout == ChildLimits().timeout
             ? command
             : fmt::format("{} --timeout {:g}", command, timeout.count());
}

/// Plans are too large to keep for a whole run, so a failure's is made again.
std::string plan_that_ran(const Rig& rig, const Case& test, const MatrixCell& cell) {
  if (test.workload == "command" || cell.result.fingerprint.empty()) return {};
  try {
    const Recipe recipe = recipe_for(test, cell.facts);
    const auto* plan = std::get_if<Plan>(&recipe);
    if (plan != nullptr && fingerprint_of(*plan) == cell.result.fingerprint)
      return serialised(*plan);
  } catch (const InputError& error) {
    rig.progress.warn(error.what());
  }
  rig.progress.warn(test.id + " will have no reproducer, as its file changed during the run");
  return {};
}

}  // namespace

std::vector<Result> final_results(const Rig& rig, const Case& test, MatrixCell cell) {
  if (!cell.result.failures.empty()) cell.result.plan = plan_that_ran(rig, test, cell);
  std::vector<Result> results;
  results.push_back(std::move(cell.result));
  for (auto& [name, benchmark] : cell.benchmarks) {
    // A program's times count only if the program passed.
    const std::optional<Timing>& whole = results.front().timing;
    if (!whole && benchmark.failures.empty()) continue;
    if (whole && benchmark.timing) {
      benchmark.timing->pairing = whole->pairing;
      benchmark.timing->yardstick_ns = whole->yardstick_ns;
    }
    results.push_back(std::move(benchmark));
  }
  for (Result& result : results) {
    result.key = unique_key();
    if (result.failures.empty()) continue;
    follow_first_failure(result);
    result.command = rerun_command(rig, test, *result.target);
  }
  return results;
}

}  // namespace clbench
