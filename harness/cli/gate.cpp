#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/gate_flags.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/verdicts/json.hpp"
#include "results/report/views/run_document.hpp"

namespace clbench::cli {
namespace {

struct GateArguments {
  std::string run;
  GateFlags flags;
  bool all = false;
};

std::string headline(const analysis::Gate& found) {
  const std::string run = report::run_title(found.comparison.b.runs.front());
  if (found.passed()) return fmt::format("Nothing new to act on in {}.", run);
  const std::string steps = found.steps.empty() ? ""
                                                : report::counted(found.steps.size(), "slowdown") +
                                                      " now confirmed as lasting";
  return fmt::format("New in {}: {}{}{}.", run, report::tally(found.alarms),
                     found.alarms.empty() || steps.empty() ? "" : ", ", steps);
}

void print_gate(report::Document& page, const analysis::Gate& found, std::span<const Run> runs,
                bool all) {
  const analysis::SideComparison& comparison = found.comparison;
  page.line(headline(found), found.passed() ? report::Tone::good : report::Tone::bad);
  page.line(comparison.a.runs.empty()
                ? fmt::format("There is no earlier run to compare with: {}.",
                              report::tally(comparison.cases))
                : fmt::format("This run (B) against {} (A): {}.",
                              report::counted(comparison.a.runs.size(), "earlier run"),
                              report::tally(comparison.cases)));
  std::vector<analysis::CaseComparison> shown = found.alarms;
  std::ranges::copy_if(comparison.cases, std::back_inserter(shown),
                       [](const analysis::CaseComparison& one) {
                         return report::tone_of(one.change) == report::Tone::good;
                       });
  report::print_cases(page, all ? comparison.cases : shown, all);
  const auto known =
      static_cast<std::size_t>(std::ranges::count_if(comparison.cases, analysis::is_regression,
                                                     &analysis::CaseComparison::change)) -
      found.alarms.size();
  if (known > 0 && !all) {
    page.line(fmt::format("Not listed: {} that the settings expect or the earlier runs had. --all "
                          "lists every case.",
                          report::counted(known, "regression")),
              report::Tone::faint);
  }
  report::print_steps(page, found.steps, runs);

  page.append(report::fixed_document(found.fixed));
  report::print_context(page, comparison);
}

ExitStatus run_gate(const GateArguments& arguments, const Invocation& invocation) {
  const analysis::GateOptions options = arguments.flags.options(invocation);
  const store::Store store = store::Store::open_to_read(invocation.database);
  const analysis::Gate found = analysis::gate(store, store.find_run(arguments.run).id, options);
  if (invocation.format == "json") {
    invocation.out << report::gate_json(found, store.runs());
  } else {
    report::Document page;
    print_gate(page, found, store.runs(), arguments.all);
    page.print(invocation.out, invocation.format, invocation.colour);
  }
  return found.passed() ? ExitStatus::fine : ExitStatus::act;
}

}  // namespace

Subcommand gate_command() {
  const auto arguments = std::make_shared<GateArguments>();
  return {.name = "gate",
          .summary = "Compare a run with each driver's recent nights; fail only for something new",
          .examples = {"bench gate", "bench gate nightly-2026-03-01 --format markdown"},
          .formats = {"text", "json", "markdown"},
          .options = {{"RUN", "RUN", "Its id or label (default: the newest)", &arguments->run},
                      arguments->flags.nights_option(),
                      threshold_option(arguments->flags.threshold),
                      {"--all", "", "List every case, also where nothing is new", &arguments->all}},
          .run = [arguments](const Invocation& invocation) {
            return run_gate(*arguments, invocation);
          }};
}

}  // namespace clbench::cli
