#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "harness/cli/flag_values.hpp"
#include "harness/cli/selection_options.hpp"
#include "harness/cli/show.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/drivers/host.hpp"
#include "harness/matrix/whole_run.hpp"

namespace clbench {
namespace {

struct RunArguments {
  Selection selection;
  std::string label;
  std::string host;
  std::string shard;
  std::string dump;
  std::optional<double> timeout;
  std::optional<double> budget;
  std::optional<double> threshold;
  std::optional<int> rounds;
  std::optional<int> retries;
  std::optional<int> jobs;
  std::optional<int> memory_limit;
  bool resume = false;
  bool no_trace = false;
};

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

RunOptions options_from(const RunArguments& given, const Policy& policy) {
  RunOptions options;
  const auto usable_mb = static_cast<int>(available_memory() / 10 * 9 >> 20);
  const int memory_mb = within("--memory-limit", given.memory_limit, usable_mb, 1, 1 << 30);
  options.limits = {timeout_from(given.timeout), static_cast<std::uint64_t>(memory_mb) << 20,
                    !given.no_trace};
  if (given.rounds) options.rounds = within("--rounds", given.rounds, 1, 1, 10'000);
  if (given.selection.is_smoke()) options.usual_rounds = 5;
  options.budget = Seconds(within("--budget", given.budget, options.budget.count(), 0.0, 1e7));
  options.retries = within("--retries", given.retries, options.retries, 0, 1000);
  options.jobs = within("--jobs", given.jobs, options.jobs, 1, 1024);
  options.threshold = policy.threshold;
  if (!given.dump.empty()) {
    options.dump = std::filesystem::absolute(given.dump);
    create_directories(options.dump);
  }
  return options;
}

ExitStatus run_cases(const Invocation& invocation, const RunArguments& given) {
  const RunOrder order{
      .selection = given.selection,
      .label = given.label,
      .host = given.host,
      .shard = shard_from(given.shard),
      .resume = given.resume,
      .options = options_from(given, policy_with_threshold(invocation, given.threshold))};
  const RunOutcome outcome = carry_out(order, invocation.settings, invocation.database,
                                       invocation.log, isatty(STDERR_FILENO) != 0);
  const bool unexpected =
      print_run(invocation, Store::open_to_read(invocation.database), outcome.run);
  if (!outcome.had_device) throw InputError("nothing could run: no selected driver is usable");
  return unexpected ? ExitStatus::act : ExitStatus::fine;
}

}  // namespace

Subcommand run_command() {
  auto given = std::make_shared<RunArguments>();
  std::vector<Option> options = selection_options(given->selection);
  options.insert(
      options.end(),
      {{"--label", "TEXT", "A name for the run, which other commands accept in place of its id",
        &given->label},
       {"--host", "NAME", "This machine's identity (default: its CPU, cores and architecture)",
        &given->host},
       {"--timeout", "SECONDS", "How long one worker or command may run (default: 60)",
        &given->timeout},
       {"--rounds", "N",
        "Time each case in exactly N fresh processes (default: until the verdict is clear; for one "
        "driver 10, or 5 in smoke)",
        &given->rounds},
       {"--budget", "SECONDS",
        "Add no rounds to a case after this long, for each two drivers (default: 10)",
        &given->budget},
       threshold_option(given->threshold),
       {"--retries", "N",
        "Run a failed case again N times, or a hung one once, to learn its rate (default: 3)",
        &given->retries},
       {"--jobs", "N", "Run N untimed cases at once; timed ones always run alone (default: 1)",
        &given->jobs},
       {"--memory-limit", "MB",
        "For a worker, and for a case's workers together (default: 90% of what is free)",
        &given->memory_limit},
       {"--shard", "I/N", "Run only the I-th of N parts, counted from 1", &given->shard},
       {"--resume", "",
        "Finish the last run with these flags, or with none the last interrupted one",
        &given->resume},
       {"--dump", "DIR", "Write the devices' outputs here, in a folder for each driver and case",
        &given->dump},
       {"--no-trace", "", "Take no stacks, so that a debugger can attach to the workers",
        &given->no_trace}});
  return {
      .name = "run",
      .summary = "Run drivers x cases, each in a child process, and store the results",
      .examples = {"bench run", "bench run --driver pocl-3.1 --driver pocl-7.1 --case 'matmul/*'",
                   "bench run --suite nightly --label 2026-03-01 --shard 1/4"},
      .formats = {"text", "json", "markdown"},
      .options = std::move(options),
      .run = [given](const Invocation& invocation) { return run_cases(invocation, *given); }};
}

}  // namespace clbench
