#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/flag_values.hpp"
#include "harness/cli/stored_names.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/verdicts/json.hpp"

namespace clbench::cli {
namespace {

struct HistoryArguments {
  analysis::HistoryOptions options;
  std::optional<double> threshold;
};

void print_history(report::Document& page, const analysis::History& found) {
  report::print_steps(page, found.steps, found.runs);
  const auto excluded = static_cast<std::size_t>(std::ranges::count_if(found.runs, &Run::excluded));
  const std::size_t runs = found.runs.size() - excluded;
  page.line(fmt::format(
      "{} in {} over {}{}.{}",
      found.steps.empty() ? "No lasting step" : report::counted(found.steps.size(), "lasting step"),
      report::counted(found.series, "series", "series"), report::counted(runs, "run"),
      excluded > 0 ? fmt::format(" ({} excluded)", excluded) : "",
      runs < 2 * stats::min_step_runs
          ? fmt::format(" A step in time shows only with {} runs on each side of it.",
                        stats::min_step_runs)
          : ""));
}

ExitStatus run_history(HistoryArguments arguments, const Invocation& invocation) {
  analysis::HistoryOptions& options = arguments.options;
  options.policy = policy_with_threshold(invocation, arguments.threshold);
  const store::Store store = store::Store::open_to_read(invocation.database);
  require_stored(store, options.drivers, options.cases);
  const analysis::History found = analysis::history(store, options);
  if (invocation.format == "json") {
    invocation.out << report::history_json(found);
  } else {
    report::Document page;
    print_history(page, found);
    page.print(invocation.out, invocation.format, invocation.colour);
  }
  return ExitStatus::fine;
}

}  // namespace

Subcommand history_command() {
  const auto arguments = std::make_shared<HistoryArguments>();
  return {
      .name = "history",
      .summary = "Finds lasting changes of time or status over many runs.",
      .description =
          "It names the first run of each change, and says what else changed in that run.",
      .page = "reference/comparing.md",
      .examples = {"bench history", "bench history --case 'matmul/*' --driver pocl"},
      .formats = {"text", "json", "markdown"},
      .options = {{"--case", "GLOB", "Keeps only the cases whose ids match. It can be repeated.",
                   &arguments->options.cases},
                  {"--driver", "GLOB",
                   "Keeps only the drivers whose names match. It can be repeated.",
                   &arguments->options.drivers},
                  threshold_option(arguments->threshold)},
      .run = [arguments](const Invocation& invocation) {
        return run_history(*arguments, invocation);
      }};
}

}  // namespace clbench::cli
