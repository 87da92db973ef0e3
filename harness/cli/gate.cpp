

#include "results/report/verdicts/gate.hpp"
#include "harness/cli/gate_flags.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/verdicts/json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct GateArguments {
  std::string run;
  GateFlags flags;
  bool all = false;
  bool dry_run = false;
};

/// A gate that cannot write still judges. What it reported then stays news.
void note_as_reported(const Invocation& invocation, RunId run, const analysis::Gate& found) {
  if (found.unreported.empty() || !invocation.out.flush()) return;
  try {
    store::Store::open_to_write(invocation.database).set_reported(run, found.unreported);
  } catch (const InputError& error) {
    invocation.log << "warning: the next gate will report this again: "
                   << printable_line(error.what()) << '\n';
  }
}

ExitStatus run_gate(const GateArguments& arguments, const Invocation& invocation) {
  const analysis::GateOptions options = arguments.flags.options(invocation);
  const analysis::Gate found = [&] {
    const store::Store store = store::Store::open_to_read(invocation.database);
    analysis::Gate judged = analysis::gate(store, store.find_run(arguments.run).id, options);
    if (invocation.format == "json") {
      invocation.out << report::gate_json(judged, store.runs());
    } else {
      report::gate_document(judged, store.runs(), arguments.all)
          .print(invocation.out, invocation.format, invocation.colour);
    }
    return judged;
  }();
  if (!arguments.dry_run) note_as_reported(invocation, found.comparison.b.runs.front().id, found);
  return found.passed() ? ExitStatus::fine : ExitStatus::act;
}

}  // namespace

Subcommand gate_command() {
  const auto arguments = std::make_shared<GateArguments>();
  return {
      .name = "gate",
      .summary = "Judges a nightly run, and fails only for what is new.",
      .description =
          "It compares each case with its results in recent runs. It notes in the database what it "
          "has reported, so that the same failure does not fail the next night. The exit status is "
          "1 if something is new.",
      .page = "reference/nightly.md",
      .examples = {"bench gate", "bench gate nightly-2026-03-01 --format markdown"},
      .formats = {"text", "json", "markdown"},
      .options = {{"RUN", "", "Names a run by its id or its label. The default is the newest run.",
                   &arguments->run},
                  arguments->flags.nights_option(),
                  threshold_option(arguments->flags.threshold),
                  {"--all", "", "Also lists the cases in which nothing is new.", &arguments->all},
                  {"--dry-run", "",
                   "Notes nothing in the database, so what is new stays new for the next gate.",
                   &arguments->dry_run}},
      .run = [arguments](const Invocation& invocation) {
        return run_gate(*arguments, invocation);
      }};
}

}  // namespace clbench::cli
