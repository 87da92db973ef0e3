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
      fmt::format("--ignore takes host, device, fingerprint or clock, not '{}'", name));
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
  return {.name = "compare",
          .summary = "Say what broke, was fixed, or changed speed from A to B",
          .examples = {"bench compare pocl-3.1 pocl-7.1", "bench compare @before @after",
                       "bench compare pocl=6.0 pocl=7.1 --format markdown",
                       "bench compare pocl@12 pocl@13 --ignore fingerprint"},
          .formats = {"text", "json", "markdown"},
          .options =
              {{"A", "SIDE",
                "The baseline: DRIVER (its newest results), DRIVER=VERSION, DRIVER@RUN, or @RUN "
                "(every driver); RUN is an id or a label",
                &arguments->a, true},
               {"B", "SIDE", "What is judged against it, written likewise", &arguments->b, true},
               threshold_option(arguments->threshold),
               {"--ignore", "WHAT",
                "Compare times although the host, device, fingerprint or clock differs; repeatable",
                &arguments->ignored},
               {"--all", "", "List every case, also where nothing was found", &arguments->all}},
          .run = [arguments](const Invocation& invocation) {
            return run_compare(*arguments, invocation);
          }};
}

}  // namespace clbench::cli
