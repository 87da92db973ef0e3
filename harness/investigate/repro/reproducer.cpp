#include "harness/investigate/repro/reproducer.hpp"

#include "harness/investigate/repro/c_program.hpp"
#include "harness/investigate/repro/local_paths.hpp"
#include "harness/investigate/repro/plan_script.hpp"
#include "harness/investigate/repro/trace_script.hpp"
#include "harness/investigate/reproduce/stored_bug.hpp"
#include "harness/investigate/workaround/search.hpp"
#include "plans/trace/stream.hpp"
#include "results/report/views/workarounds.hpp"

#include <algorithm>

namespace clbench::repro {
namespace {

/// For a hang, this is the limit that it passed, but enough for a sound driver to compile.
double watchdog_seconds(const Failure& failure) {
  return std::max(failure.timeout_s.value_or(120), 10.0);
}

/// A report needs only one workaround, so the search ends at the first.
std::optional<std::vector<Workaround>> first_workaround(jobs::RunContext& context,
                                                        const config::Settings& settings,
                                                        const signatures::Example& example,
                                                        std::ostream& log) {
  jobs::Runner runner = reproduce::runner_for(context, example, settings);
  const reproduce::Bug bug = reproduce::bug_of(example, settings.policy);
  // An old plan has no expected values, and then every change would pass.
  const Recipe recipe = trace::is_trace(example.result.plan)
                            ? Recipe(trace::unpacked_trace(example.result.plan))
                            : unpacked(example.result.plan);
  if (reproduce::reproduces(bug, recipe, runner).answer != reproduce::Answer::yes)
    return std::nullopt;
  workaround::shorten_hangs(bug, runner);
  return workaround::find_workarounds(bug, recipe, runner, log, 1);
}

/// Returns what repro.c is to do, or nothing if the case needs more than OpenCL.
std::optional<CScript> script_for(const signatures::Example& example, const Plan& plan) {
  if (trace::is_trace(example.result.plan)) {
    const trace::Trace calls = trace::unpacked_trace(example.result.plan);
    return stands_alone(calls) ? std::optional(script_of(calls)) : std::nullopt;
  }
  if (example.result.plan.json.empty() || !stands_alone(plan)) return std::nullopt;
  return script_of(plan, example.failure);
}

}  // namespace

void write_reproducer(jobs::RunContext& context, const config::Settings& settings,
                      const ReproOptions& options, Reproducer& reproducer, std::ostream& log) {
  const signatures::Example& example = reproducer.detail.example;
  const Result& result = example.result;
  OutputFolder& folder = reproducer.folder;
  const Plan plan =
      result.plan.json.empty() || trace::is_trace(result.plan) ? Plan{} : unpacked(result.plan);
  std::vector<Attachment>& files = reproducer.files;
  std::ranges::move(write_kernels_and_inputs(plan, folder), std::back_inserter(files));

  std::optional<CScript> script = script_for(example, plan);
  const bool has_program = script.has_value();
  reproducer.trial.words =
      has_program ? "Not tried."
                  : "This case is more than kernels, so it has no repro.c. To run it again:  " +
                        result.command;
  if (script) {
    const double seconds = options.timeout.value_or(watchdog_seconds(example.failure));

    const std::filesystem::path source = folder.write(
        "repro.c",
        c_program(reproducer.detail.group.signature.id, *script, *result.target, seconds));
    for (const KeptFile& file : script->files) {
      if (std::ranges::count(files, file.name, &Attachment::name) != 0) continue;
      folder.write(file.name, file.content);
      files.push_back({file.name, "data that repro.c reads"});
    }
    files.insert(files.begin(), {"repro.c", "the whole case, with its kernels and inputs inside"});
    if (options.tries)
      reproducer.trial = try_reproducer(context.supervisor, source, settings, example, seconds);
  }
  const auto write_report = [&] {
    folder.write(
        "report.md",
        without_local_paths(bug_report(reproducer.detail, plan, files,
                                       has_program ? std::optional(reproducer.trial) : std::nullopt,
                                       reproducer.findings),
                            {settings.file.parent_path(), std::filesystem::current_path()}));
  };
  if (!reproducer.workarounds && options.seeks_workaround &&
      reproducer.trial.answer == reproduce::Answer::yes) {
    write_report();  // The search can be interrupted.
    reproducer.workarounds = first_workaround(context, settings, example, log);
  }
  if (reproducer.workarounds) {
    reproducer.findings.append(report::workarounds_document(*reproducer.workarounds));
  } else {
    reproducer.findings.line("This report has no workaround. To look for one: bench workaround " +
                             reproducer.detail.group.signature.id);
  }
  write_report();
  folder.remove_outdated();
}

}  // namespace clbench::repro
