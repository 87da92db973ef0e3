#include "harness/cli/stored_names.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/investigate/reproduce/known_bugs.hpp"
#include "results/report/format.hpp"
#include "results/report/views/json.hpp"

namespace clbench::cli {
namespace {

struct CrashesArguments {
  std::string signature;
  std::string run;
  signatures::FailureFilter filter;
};

signatures::FailureFilter checked_filter(const store::Store& store,
                                         const CrashesArguments& arguments) {
  signatures::FailureFilter filter = arguments.filter;
  require_stored(store, filter.drivers, filter.cases);
  if (!arguments.run.empty()) filter.run = store.find_run(arguments.run).id;
  return filter;
}

void print_signatures(const Invocation& invocation, const store::Store& store,
                      const std::vector<signatures::SignatureGroup>& groups) {
  if (invocation.format == "json") {
    invocation.out << reproduce::with_known_bugs(
        report::signatures_json(groups), reproduce::recognised(invocation.settings, store, groups));
  } else if (invocation.format == "expect") {
    for (const signatures::SignatureGroup& group : groups) {
      if (group.trend != signatures::Trend::gone) invocation.out << report::expect_entries(group);
    }
  } else {
    report::Document document;
    document.table(report::signatures_table(groups));
    document.line(groups.empty() ? "No stored failure blames a driver."
                                 : report::counted(groups.size(), "signature") +
                                       ". `bench crashes SIGNATURE` shows one in full.");
    document.append(
        reproduce::known_bugs_document(reproduce::recognised(invocation.settings, store, groups)));
    document.print(invocation.out, invocation.format, invocation.colour);
  }
}

void print_signature(const Invocation& invocation, const store::Store& store,
                     const signatures::SignatureGroup& group) {
  if (invocation.format == "json") {
    invocation.out << reproduce::with_known_bugs(
        report::signature_json(report::detail_of(store, group)),
        reproduce::recognised(invocation.settings, store, {group}));
  } else if (invocation.format == "expect") {
    invocation.out << report::expect_entries(group);
  } else {
    report::Document document =
        report::signature_document(report::detail_of(store, group), file_flags(invocation));
    document.append(
        reproduce::known_bugs_document(reproduce::recognised(invocation.settings, store, {group})));
    document.print(invocation.out, invocation.format, invocation.colour);
  }
}

}  // namespace

Subcommand crashes_command() {
  const auto arguments = std::make_shared<CrashesArguments>();
  return {
      .name = "crashes",
      .summary = "Lists the stored failures by signature, or shows one in full.",
      .description =
          "A signature is the id that all failures of one bug share. Wrong results, hangs and "
          "errors have signatures too. `--format expect` prints entries for bench.toml that accept "
          "these failures as known.",
      .page = "methods/signatures.md",
      .examples = {"bench crashes", "bench crashes --driver 'pocl-*' --run nightly",
                   "bench crashes 3fa9c1d27b40", "bench crashes --format expect >> bench.toml"},
      .formats = {"text", "json", "markdown", "expect"},
      .options = {{"SIGNATURE", "", "Shows this signature in full. The start of its id is enough.",
                   &arguments->signature},
                  {"--driver", "GLOB",
                   "Keeps only the drivers whose names match. It can be repeated.",
                   &arguments->filter.drivers},
                  {"--case", "GLOB", "Keeps only the cases whose ids match. It can be repeated.",
                   &arguments->filter.cases},
                  {"--run", "RUN", "Keeps only this run, which is named by its id or its label.",
                   &arguments->run}},
      .run = [arguments](const Invocation& invocation) {
        const store::Store store = store::Store::open_to_read(invocation.database);
        const Policy& policy = invocation.settings.policy;
        const signatures::FailureFilter filter = checked_filter(store, *arguments);
        if (arguments->signature.empty()) {
          print_signatures(invocation, store, signatures::signature_groups(store, policy, filter));
        } else {
          print_signature(invocation, store,
                          signatures::find_signature(store, policy, arguments->signature, filter));
        }
        return ExitStatus::fine;
      }};
}

}  // namespace clbench::cli
