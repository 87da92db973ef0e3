#include "harness/cli/shrink.hpp"

#include <fmt/format.h>
#include "harness/cli/reproducer.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/cli/workaround.hpp"
#include "harness/investigate/shrink/shrink.hpp"
#include "harness/investigate/workaround/switches.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/host.hpp"
#include "harness/run/jobs/run.hpp"
#include "results/names.hpp"
#include "results/report/views/workarounds.hpp"
#include "support/range.hpp"
#include "workloads/piglit/recipe.hpp"
#include "workloads/piglit/writer.hpp"

namespace clbench::cli {
namespace {

shrink::ShrinkRequest request_for(const Invocation& invocation, const ShrinkArguments& arguments,
                                  const report::SignatureDetail& detail) {
  const signatures::Example& example = detail.example;
  const Result& result = example.result;
  if (result.plan.json.empty())
    throw InputError(result.case_id +
                     " has no kernel of its own to shrink. For a program, `bench record` it, and "
                     "shrink the failure of its replay");
  if (example.failure.status == Status::wrong && !example.failure.mismatch)
    throw InputError("its failure is in no value of a buffer, which is what shrinking compares: " +
                     example.failure.detail);
  const bool on_cpu = result.target->device.type == "cpu";
  if (example.failure.status == Status::timeout && !on_cpu && !arguments.hang_device)
    throw InputError(
        "shrinking a hang would hang this device hundreds of times, which can take it down; "
        "--hang-device does so all the same");
  return {.bug = {example.failure, result.case_id, key_of(*result.target),
                  invocation.settings.policy, failure_rate_of(example) < 1},
          .signature = detail.group.signature.id,
          .plan = unpacked(result.plan),
          .folder = arguments.folder,
          .time = arguments.minutes
                      ? std::optional(
                            Seconds(60 * within("--minutes", arguments.minutes, 0.0, 0.001, 1e5)))
                      : std::nullopt,
          .threads = static_cast<std::size_t>(
              within("--jobs", arguments.jobs, on_cpu ? drivers::usual_jobs() : 1, 1, 256))};
}

/// Writes test.cl, and returns the plan that the file gives when it is read back.
Plan write_test(const shrink::Shrunk& shrunk, const drivers::Driver& driver,
                const DeviceFacts& device, Reproducer& reproducer) {
  const std::string passes = shrunk.control.empty() ? "Oclgrind" : "Oclgrind and " + shrunk.control;
  const auto text = workloads::piglit::program_test_text(
      shrunk.plan, "clbench " + reproducer.detail.group.signature.id,
      {fmt::format("Fails on {} {}: {}.", driver.build.platform, driver.build.version,
                   name_of(reproducer.detail.example.failure.status)),
       fmt::format("Passes on {}. The expected values are Oclgrind's.", passes)});
  reproducer.findings.block(shrunk.plan.programs[0].source, "The smallest kernel");
  reproducer.findings.line(
      fmt::format("{} lines, from {}. It passes on {}, whose checks find it valid.",
                  shrunk.lines_after, shrunk.lines_before,
                  shrunk.control.empty() ? "Oclgrind" : shrunk.control + ", and on Oclgrind"));
  const std::filesystem::path file = reproducer.folder / "test.cl";
  std::filesystem::remove(file);
  if (!text) {
    reproducer.findings.line("There is no test.cl, as piglit's format cannot express this launch.",
                             report::Tone::warning);
    return shrunk.plan;
  }
  write_file(file, *text);
  reproducer.files.push_back({"test.cl", "the same as a test for piglit's cl-program-tester"});
  const Recipe recipe =
      workloads::piglit::recipe_of(workloads::piglit::parse_program_test(*text, file), device);
  return std::holds_alternative<Plan>(recipe) ? std::get<Plan>(recipe) : shrunk.plan;
}

/// Puts the shrunk plan, and its own failure, in the example's place. False if it did not fail.
bool adopt(jobs::RunContext& context, const workaround::Search& search,
           signatures::Example& example) {
  const drivers::DriverDevice& device =
      search.driver->devices.at(static_cast<std::size_t>(search.device));
  const auto job = std::make_shared<const jobs::Job>(std::get<jobs::Job>(
      jobs::job_for([&](const DeviceFacts&) { return search.recipe; }, device.facts)));
  example.result.plan = packed(std::get<Plan>(search.recipe));
  for (int tries = 0; tries < 4 / search.failure_rate; ++tries) {
    const jobs::Outcome outcome = jobs::run_job(
        context, {.job = job, .driver = search.driver, .device = &device, .limits = search.limits});
    if (outcome.status() != example.failure.status) continue;
    example.failure = outcome.failure.value();
    return true;
  }
  example.failure.mismatch.reset();
  return false;
}

/// A generated kernel is full of what other bugs need. The narrower switches, which did not cure
/// it, keep it from turning into one of those.
std::vector<drivers::Driver> without_other_bugs(std::vector<drivers::Driver> drivers,
                                                const signatures::Example& example) {
  if (!example.failure.cure) return drivers;
  const DriverBuild& failing = example.result.target->driver;
  const auto ladder = workaround::ladder_for(failing.platform);
  const auto driver = std::ranges::find(drivers, failing.name,
                                        [](const drivers::Driver& one) { return one.build.name; });
  for (std::size_t i = 0; i + 1 < ladder.size(); ++i) {
    if (example.failure.cure->setting == ladder[i].first + '=' + ladder[i].second) break;
    driver->build.environment.insert(ladder[i]);
  }
  return drivers;
}

/// Everything that needs the supervisor, which trying repro.c has one of its own for. False if the
/// user interrupted it.
bool shrink_into(const Invocation& invocation, const ShrinkArguments& arguments,
                 Reproducer& reproducer) {
  signatures::Example& example = reproducer.detail.example;
  const shrink::ShrinkRequest request = request_for(invocation, arguments, reproducer.detail);
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor, [](const std::string&) {}};
  const drivers::Driver driver = failing_driver(invocation, supervisor, example);
  const shrink::Shrunk shrunk = shrink::shrink(
      context, without_other_bugs(drivers::find_drivers(invocation.settings), example), request,
      invocation.log);
  const int device = request.bug.device.index;
  workaround::Search search{
      write_test(shrunk, driver, driver.devices[static_cast<std::size_t>(device)].facts,
                 reproducer),
      &driver, device, shrunk.limits, failure_rate_of(example)};
  if (!adopt(context, search, example))
    reproducer.findings.line("test.cl did not fail when it was run as written.",
                             report::Tone::warning);
  reproducer.fields = {{"lines_before", shrunk.lines_before},
                       {"lines_after", shrunk.lines_after},
                       {"finished", !shrunk.stopped}};
  if (shrunk.stopped) {
    invocation.log << "It was stopped early; the same command goes on from here.\n";
    return !shrunk.interrupted;
  }
  if (example.failure.status == Status::timeout)
    search.limits.timeout = std::min(search.limits.timeout, Seconds(5));
  if (const auto found = search_aloud(invocation, context, search))
    reproducer.findings.append(report::workarounds_document(*found));
  return true;
}

}  // namespace

bool shrink_failure(const Invocation& invocation, const ShrinkArguments& arguments) {
  Reproducer reproducer{stored_failure(invocation, store::Store::open_to_read(invocation.database),
                                       arguments.signature, arguments.filter),
                        arguments.folder};
  const bool undisturbed = shrink_into(invocation, arguments, reproducer);
  write_reproducer(invocation, reproducer);
  return undisturbed;
}

Subcommand shrink_command() {
  const auto given = std::make_shared<ShrinkArguments>();
  return {
      .name = "shrink",
      .summary =
          "Shrink a failure to the few lines that still show it, and write them as `repro` does",
      .examples = {"bench shrink 3fa9c1d27b40 --out bug",
                   "bench shrink 3fa9 --driver pocl-7.1 --minutes 10 --out bug"},
      .formats = {"text", "json"},
      .options =
          {{"SIGNATURE", "", "An id from `bench crashes`, or the start of one", &given->signature,
            true},
           {"--out", "DIR", "The folder to write into, or to go on from", &given->folder, true},
           driver_filter_option(given->filter),
           case_filter_option(given->filter),
           {"--minutes", "N",
            "Write the best so far after this long (default: when nothing more helps)",
            &given->minutes},
           {"--jobs", "N", "Candidates to try at once (default: the cores, up to 8; 1 on a GPU)",
            &given->jobs},
           {"--hang-device", "", "Shrink a hang on a device that is no CPU", &given->hang_device}},
      .run = [given](const Invocation& invocation) {
        shrink_failure(invocation, *given);
        return ExitStatus::fine;
      }};
}

}  // namespace clbench::cli
