#include <algorithm>

#include <fmt/format.h>

#include "harness/cli/subcommands.hpp"
#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/views/json.hpp"
#include "results/report/views/wording.hpp"

namespace clbench::cli {
namespace {

report::Document runs_document(const store::Store& store) {
  report::Table table({{"run", report::Align::right},
                       {"started (UTC)"},
                       {"label"},
                       {"selection"},
                       {"host"},
                       {"results"},
                       {"state"}});
  for (const Run& run : store.runs()) {
    const auto counts = store.status_counts(run.id);
    const bool failed =
        std::ranges::any_of(counts, [](auto& entry) { return is_failure(entry.first); });
    std::string state = run.finished ? "" : report::run_state(run);
    if (run.excluded) state += state.empty() ? "excluded" : ", excluded";
    table.add_row({fmt::to_string(run.id),
                   report::format_moment(run.started),
                   run.label,
                   report::abridged(run.selection, 60),
                   run.host.name,
                   {report::counts_in_words(counts), failed ? report::Tone::bad
                                                     : counts.contains(Status::unchecked)
                                                         ? report::Tone::warning
                                                         : report::Tone::plain},
                   {state, report::Tone::warning}});
  }
  report::Document document;
  if (table.empty()) document.line("The database holds no runs yet; `bench run` makes one.");
  document.table(std::move(table));
  return document;
}

}  // namespace

Subcommand runs_command() {
  return {.name = "runs",
          .summary = "Lists the stored runs, oldest first.",
          .page = "reference/reports.md",
          .examples = {"bench runs", "bench runs --db nightly.db --format json"},
          .formats = {"text", "json", "markdown"},
          .run = [](const Invocation& invocation) {
            const store::Store store = store::Store::open_to_read(invocation.database);
            if (invocation.format == "json") {
              invocation.out << report::runs_json(store);
            } else {
              runs_document(store).print(invocation.out, invocation.format, invocation.colour);
            }
            return ExitStatus::fine;
          }};
}

}  // namespace clbench::cli
