#include <algorithm>

#include <fmt/format.h>

#include "harness/cli/subcommands.hpp"
#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/views/json.hpp"
#include "results/report/views/wording.hpp"

namespace clbench {
namespace {

Document runs_document(const Store& store) {
  Table table({{"run", Align::right},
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
    std::string state = run.finished ? "" : run_state(run);
    if (run.excluded) state += state.empty() ? "excluded" : ", excluded";
    table.add_row({fmt::to_string(run.id),
                   format_moment(run.started),
                   run.label,
                   abridged(run.selection, 60),
                   run.host.name,
                   {counts_in_words(counts), failed ? Tone::bad : Tone::plain},
                   {state, Tone::warning}});
  }
  Document document;
  if (table.empty()) document.line("No runs yet; `bench run` makes one.");
  document.table(std::move(table));
  return document;
}

}  // namespace

Subcommand runs_command() {
  return {.name = "runs",
          .summary = "List past runs, oldest first",
          .examples = {"bench runs", "bench runs --db nightly.db --format json"},
          .formats = {"text", "json", "markdown"},
          .run = [](const Invocation& invocation) {
            const Store store = Store::open_to_read(invocation.database);
            if (invocation.format == "json") {
              invocation.out << runs_json(store);
            } else {
              runs_document(store).print(invocation.out, invocation.format, invocation.colour);
            }
            return ExitStatus::fine;
          }};
}

}  // namespace clbench
