#include "harness/investigate/shrink/stored_failure.hpp"

#include "harness/investigate/shrink/shrink_trace.hpp"
#include "harness/investigate/workaround/search.hpp"
#include "harness/investigate/workaround/switches.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/host.hpp"
#include "plans/build_options.hpp"
#include "plans/trace/stream.hpp"
#include "plans/trace/text.hpp"
#include "results/names.hpp"
#include "workloads/piglit/writer.hpp"

#include <fmt/format.h>

namespace clbench::shrink {
namespace {

void require_shrinkable(const signatures::Example& example, const ShrinkOptions& options) {
  const Result& result = example.result;
  if (result.plan.json.empty())
    throw InputError(result.case_id +
                     " has no kernel of its own to shrink. For a program, `bench record` it, and "
                     "shrink the failure of its replay");
  if (!trace::is_trace(result.plan) &&
      std::ranges::any_of(unpacked(result.plan).programs, has_binary))
    throw InputError("the failing program was made from a binary, which has no source to shrink");
  if (example.failure.status == Status::wrong && !example.failure.mismatch &&
      !trace::is_trace(result.plan))
    throw InputError("shrinking compares the values in buffers, and this failure is not in one: " +
                     example.failure.detail);
  if (example.failure.status == Status::timeout && result.target->device.type != "cpu" &&
      !options.hang_device)
    throw InputError(
        "shrinking a hang would hang this device hundreds of times, which can take it down; "
        "--hang-device does so all the same");
}

/// A generated kernel is full of what other bugs need. The narrower settings, which did not cure
/// it, keep it from turning into one of those.
std::vector<drivers::Driver> without_other_bugs(std::vector<drivers::Driver> drivers,
                                                const signatures::Example& example,
                                                const reproduce::Bug& bug,
                                                const jobs::Runner& runner) {
  if (!example.failure.cure) return drivers;
  const DriverBuild& failing = example.result.target->driver;
  const std::vector<std::string> settings = workaround::diagnostic_settings_for(failing.platform);
  const auto driver = std::ranges::find(drivers, failing.name,
                                        [](const drivers::Driver& one) { return one.build.name; });
  Properties narrower;
  for (std::size_t i = 0; i + 1 < settings.size() && settings[i] != example.failure.cure->setting;
       ++i)
    narrower.insert(workaround::variable_of(settings[i]));
  // A try that timed out on a busy host may have hidden that a narrower setting cures it after all.
  jobs::Runner changed = runner.with_variables(narrower);
  if (!narrower.empty() &&
      reproduce::reproduces(bug, unpacked(example.result.plan), changed).answer ==
          reproduce::Answer::yes)
    driver->build.environment.merge(narrower);
  return drivers;
}

/// Adds the smallest kernel to the report, and writes it as test.cl.
void write_test(const Shrunk& shrunk, const DriverBuild& driver, repro::Reproducer& reproducer) {
  const std::string passes = shrunk.control.empty() ? "Oclgrind" : "Oclgrind and " + shrunk.control;
  const auto text = workloads::piglit::program_test_text(
      shrunk.plan, "clbench " + reproducer.detail.group.signature.id,
      {fmt::format("Fails on {} {}: {}.", driver.platform, driver.version,
                   name_of(reproducer.detail.example.failure.status)),
       fmt::format("Passes on {}. The expected values are Oclgrind's.", passes)});
  reproducer.findings.block(shrunk.plan.programs[0].source, "The smallest kernel");
  reproducer.findings.line(
      fmt::format("{} lines, from {}. It passes on {}, whose checks find it valid.",
                  shrunk.extent.size_after, shrunk.extent.size_before,
                  shrunk.control.empty() ? "Oclgrind" : shrunk.control + ", and on Oclgrind"));
  if (!text) {
    reproducer.findings.line("There is no test.cl, as piglit's format cannot express this launch.",
                             report::Tone::warning);
    return;
  }
  reproducer.folder.write("test.cl", *text);
  reproducer.files.push_back({"test.cl", "the same as a test for piglit's cl-program-tester"});
}

/// Shrinks one launch, and puts the result in the example's place.
Extent shrink_launch(const reproduce::Bug& bug, jobs::Runner& runner,
                     const config::Settings& settings, const ShrinkOptions& options,
                     repro::Reproducer& reproducer, std::ostream& log) {
  signatures::Example& example = reproducer.detail.example;
  const Shrunk shrunk = shrink(
      runner.context(), without_other_bugs(drivers::find_drivers(settings), example, bug, runner),
      {.bug = bug,
       .device = key_of(runner.driver().build.name, runner.device().identity),
       .signature = reproducer.detail.group.signature.id,
       .plan = unpacked(example.result.plan),
       .folder = reproducer.folder.path(),
       .time = options.time,
       .threads = options.threads.value()},
      log);
  write_test(shrunk, runner.driver().build, reproducer);

  // repro.c checks the values that were bad, so it needs the shrunk plan's own failure.
  runner.set_limits(shrunk.limits);
  example.result.plan = packed(shrunk.plan);
  const reproduce::Reproduction again = reproduce::reproduces(bug, shrunk.plan, runner);
  if (!again.failures.empty() || (again.other && again.other->status == bug.failure.status)) {
    example.failure = again.failures.empty() ? *again.other : again.failures.front();
  } else {
    example.failure.mismatch.reset();
    reproducer.findings.line("The smallest kernel did not fail when it was run as a test.",
                             report::Tone::warning);
  }
  return shrunk.extent;
}

/// Shrinks a trace, and puts the result in the example's place.
Extent shrink_calls(const reproduce::Bug& bug, jobs::Runner& runner, const ShrinkOptions& options,
                    repro::Reproducer& reproducer, std::ostream& log) {
  signatures::Example& example = reproducer.detail.example;
  const ShrunkTrace shrunk = shrink_trace(bug, trace::unpacked_trace(example.result.plan), runner,
                                          options.time, options.threads.value(), log);
  example.result.plan = trace::packed(shrunk.calls);
  example.failure = shrunk.failure;
  reproducer.findings.block(trace::trace_text(shrunk.calls), "The fewest calls");
  reproducer.findings.line(
      fmt::format("{} calls, from {}. They keep their numbers in the recording, and the results "
                  "that they had on its driver.",
                  shrunk.extent.size_after, shrunk.extent.size_before));
  return shrunk.extent;
}

}  // namespace

Extent shrink_to_folder(jobs::RunContext& context, const config::Settings& settings,
                        ShrinkOptions options, repro::Reproducer& reproducer, std::ostream& log) {
  const signatures::Example& example = reproducer.detail.example;
  require_shrinkable(example, options);
  jobs::Runner runner = reproduce::runner_for(context, example, settings);
  if (!options.threads)
    options.threads = runner.device().identity.type == "cpu" ? drivers::usual_jobs() : 1;
  const reproduce::Bug bug = reproduce::bug_of(example, settings.policy);
  const Extent extent = trace::is_trace(example.result.plan)
                            ? shrink_calls(bug, runner, options, reproducer, log)
                            : shrink_launch(bug, runner, settings, options, reproducer, log);
  if (extent.stopped) {
    log << (extent.of_calls ? "It was stopped early.\n"
                            : "It was stopped early; the same command goes on from here.\n");
  } else {
    workaround::shorten_hangs(bug, runner);
    reproducer.workarounds = workaround::find_workarounds(
        bug, reproduce::recipe_of(example, settings, runner.device().facts), runner, log);
  }
  repro::write_reproducer(context, settings, {.seeks_workaround = false}, reproducer, log);
  return extent;
}

}  // namespace clbench::shrink
