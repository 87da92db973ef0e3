#include <fmt/format.h>

#include "harness/cli/flag_values.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/verdicts/json.hpp"
#include "support/error.hpp"

namespace clbench::cli {
namespace {

struct CompareArguments {
  std::string a;
  std::string b;
  std::optional<double> threshold;
  std::vector<std::string> ignored;
  bool all = false;
};

analysis::Reason ignorable_reason(const std::string& name) {
  for (const analysis::Reason reason : {analysis::Reason::host, analysis::Reason::device,
                                        analysis::Reason::fingerprint, analysis::Reason::clock}) {
    if (name == name_of(reason)) return reason;
  }
  throw InputError(
      fmt::format("--ignore must be host, device, fingerprint or clock, not '{}'", name));
}

ExitStatus run_compare(const CompareArguments& arguments, const Invocation& invocation) {
  analysis::CompareOptions options{.policy =
                                       policy_with_threshold(invocation, arguments.threshold)};
  for (const std::string& name : arguments.ignored) options.ignored.insert(ignorable_reason(name));
  const analysis::SideComparison comparison = analysis::compare(
      store::Store::open_to_read(invocation.database), arguments.a, arguments.b, options);
  if (invocation.format == "json") {
    invocation.out << report::comparison_json(comparison);
  } else {
    report::Document page;
    report::print_comparison(page, comparison, arguments.all);
    page.print(invocation.out, invocation.format, invocation.colour);
  }
  return comparison.regressed() ? ExitStatus::act : ExitStatus::fine;
}

}  // namespace

Subcommand compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  return {
      .name = "compare",
      .summary = "Says what broke, was fixed or changed speed from A to B.",
      .description =
          "Each side is a set of stored results. DRIVER means that driver's newest result for each "
          "case. DRIVER=VERSION means its runs of one version. DRIVER@RUN means its results in one "
          "run, and @RUN means every driver of that run. RUN is an id or a label. The exit status "
          "is 1 if B is worse than A in any case.",
      .page = "reference/comparing.md",
      .examples = {"bench compare pocl-3.1 pocl-7.1", "bench compare @before @after",
                   "bench compare pocl=6.0 pocl=7.1 --format markdown",
                   "bench compare pocl@12 pocl@13 --ignore fingerprint"},
      .formats = {"text", "json", "markdown"},
      .options = {{"A", "", "Names the side to compare with, such as the old driver.",
                   &arguments->a, true},
                  {"B", "", "Names the side to judge, such as the new driver.", &arguments->b,
                   true},
                  threshold_option(arguments->threshold),
                  {"--ignore", "WHAT",
                   "Compares times even if WHAT differs between the sides. WHAT is `host`, "
                   "`device`, `fingerprint` or `clock`. It can be repeated.",
                   &arguments->ignored},
                  {"--all", "", "Also lists the cases in which nothing changed.", &arguments->all}},
      .run = [arguments](const Invocation& invocation) {
        return run_compare(*arguments, invocation);
      }};
}

}  // namespace clbench::cli
