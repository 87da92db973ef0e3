#include "harness/cli/run_cases.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <cstdio>
#include "harness/cli/flag_values.hpp"
#include "harness/cli/selection_options.hpp"
#include "harness/cli/show.hpp"

namespace clbench::cli {
namespace {

Shard shard_from(const std::string& text) {
  Shard shard;
  char rest = 0;
  if (!text.empty() &&
      (std::sscanf(text.c_str(), "%6d/%6d%c", &shard.index, &shard.count, &rest) != 2 ||
       shard.index < 1 || shard.index > shard.count)) {
    throw InputError(
        fmt::format("--shard must be I/N with I from 1 to N, such as 2/4, not '{}'", text));
  }
  return shard;
}

}  // namespace

std::vector<Option> run_options(RunCommandLine& line) {
  matrix::RunArguments& given = line.arguments;
  std::vector<Option> options = selection_options(given.selection);
  options.insert(
      options.end(),
      {{"--label", "TEXT", "A name for the run, which other commands accept in place of its id",
        &given.label},
       {"--host", "NAME", "This machine's identity (default: its CPU, cores and architecture)",
        &given.host},
       {"--timeout", "SECONDS", "How long one worker or command may run (default: 60)",
        &given.flags.timeout},
       {"--rounds", "N",
        "Time each case in exactly N fresh processes; 0 checks without timing (default: until the "
        "verdict is clear; for one driver 10, or 5 in smoke)",
        &given.flags.rounds},
       {"--budget", "SECONDS",
        "Add no rounds to a case after this long, for each two drivers (default: 10)",
        &given.flags.budget},
       threshold_option(given.flags.threshold),
       {"--referee-timeout", "SECONDS",
        "About how long Oclgrind may take over one simulation of a recorded launch; 0 does without "
        "it (default: 10)",
        &given.flags.referee_timeout},
       {"--retries", "N",
        "Run a failed case again N times, or a hung one once, to learn its rate (default: 3)",
        &given.flags.retries},
       {"--jobs", "N", "Run N untimed cases at once; timed ones always run alone (default: 1)",
        &given.flags.jobs},
       {"--memory-limit", "MB",
        "For a worker, and for a case's workers together (default: 90% of what is free)",
        &given.flags.memory_limit},
       {"--shard", "I/N", "Run only the I-th of N parts, counted from 1", &line.shard},
       {"--resume", "",
        "Finish the last run with these flags, or with none the last interrupted one",
        &given.resume},
       {"--dump", "DIR", "Write the devices' outputs here, in a folder for each driver and case",
        &given.flags.dump},
       {"--no-batch", "", "Give each untimed case a process of its own", &given.flags.no_batch},
       {"--no-trace", "", "Take no stacks, so that a debugger can attach to the workers",
        &given.flags.no_trace}});
  return options;
}

ExitStatus run_cases(const Invocation& invocation, RunCommandLine& line,
                     const std::vector<Case>& cases, const Explainer& explain) {
  line.arguments.shard = shard_from(line.shard);
  const matrix::StoredRun run =
      matrix::run_matrix(line.arguments, cases, invocation.settings, invocation.database,
                         invocation.log, isatty(STDERR_FILENO) != 0);
  const store::Store store = store::Store::open_to_read(invocation.database);
  const auto explanation = explain ? std::optional(explain(store.results(run.id))) : std::nullopt;
  const bool unexpected = print_run(invocation, store, run.id, explanation);
  if (explanation && explanation->explained == false) return ExitStatus::act;
  if (!run.nothing_ran.empty()) throw InputError("nothing could run: " + run.nothing_ran);
  if (run.nothing_checked)
    throw InputError(
        "nothing was checked: every case that ran is `unchecked`, and its row says why");
  return unexpected || run.lost_cases ? ExitStatus::act : ExitStatus::fine;
}

}  // namespace clbench::cli
