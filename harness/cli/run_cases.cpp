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
      {{"--label", "TEXT", "Gives the run a name, which other commands accept in place of its id.",
        &given.label},
       {"--host", "NAME",
        "Names this machine, since only times from one machine are compared. The default is made "
        "of its CPU, its core count and its architecture.",
        &given.host},
       {"--timeout", "SECONDS",
        "Counts a program, or one stage of a case, as a hang after this long. The default is 60.",
        &given.flags.timeout},
       {"--rounds", "N",
        "Times each case in exactly N fresh processes. With 0, cases are checked but not timed. By "
        "default several drivers get up to 22 rounds, until the verdict is clear. One driver gets "
        "up to 10, or 5 in the smoke suite.",
        &given.flags.rounds},
       {"--budget", "SECONDS",
        "Adds no more rounds to a case after this long. Every two drivers get this much time. The "
        "default is 10.",
        &given.flags.budget},
       threshold_option(given.flags.threshold),
       {"--referee-timeout", "SECONDS",
        "Gives Oclgrind about this long for one simulation of a recorded launch. With 0, Oclgrind "
        "is not used. The default is 10.",
        &given.flags.referee_timeout},
       {"--retries", "N",
        "Runs a failed case N more times, to learn how often it fails. A hang is tried only once "
        "more. The default is 3.",
        &given.flags.retries},
       {"--jobs", "N",
        "Runs N untimed cases at once. A timed case always runs alone. The default is 1.",
        &given.flags.jobs},
       {"--memory-limit", "MB",
        "Limits the memory of a worker or a program, and of one case's workers together, in MiB. "
        "The default is 90% of what is free.",
        &given.flags.memory_limit},
       {"--shard", "I/N", "Runs only part I of N parts. The parts count from 1.", &line.shard},
       {"--resume", "",
        "Finishes the last run that had this selection and label. With neither, it finishes the "
        "last run that was interrupted.",
        &given.resume},
       {"--dump", "DIR", "Writes the cases' outputs here, in a folder for each driver and case.",
        &given.flags.dump},
       {"--no-batch", "", "Gives each untimed case a process of its own.", &given.flags.no_batch},
       {"--no-trace", "", "Takes no stacks, so that a debugger can attach to the workers.",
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
