#include "results/report/export/export.hpp"

#include <algorithm>

#include "harness/cli/stored_names.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/views/json.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct ExportArguments {
  std::string run;
  std::vector<std::string> drivers;
};

void keep_drivers(report::RunSummary& summary, const std::vector<std::string>& globs) {
  std::vector<std::string> names;
  for (const Request& request : summary.run.requests) names.push_back(request.driver);
  require_matches("--driver", globs, names);
  const auto unwanted = [&](const std::string& name) { return !passes_filter(globs, name); };
  std::erase_if(summary.results,
                [&](auto& row) { return unwanted(row.result.target->driver.name); });
  std::erase_if(summary.missing, [&](auto& one) { return unwanted(one.driver); });
}

ExitStatus export_run(const Invocation& invocation, const ExportArguments& arguments) {
  const store::Store store = store::Store::open_to_read(invocation.database);
  report::RunSummary summary =
      report::summarise_run(store, store.find_run(arguments.run).id, invocation.settings.policy);
  keep_drivers(summary, arguments.drivers);
  if (invocation.format == "csv") report::write_csv(invocation.out, summary);
  if (invocation.format == "junit") report::write_junit(invocation.out, summary);
  if (invocation.format == "benchmark") report::write_benchmark_json(invocation.out, summary);
  if (invocation.format == "json") invocation.out << report::run_json(summary);
  return ExitStatus::fine;
}

}  // namespace

Subcommand export_command() {
  const auto arguments = std::make_shared<ExportArguments>();
  return {
      .name = "export",
      .summary = "Prints a run as CSV, JUnit XML or Google Benchmark's JSON.",
      .page = "reference/reports.md",
      .examples = {"bench export > results.csv", "bench export nightly --format junit > junit.xml",
                   "bench export --format benchmark --driver pocl-7.1 > new.json"},
      .formats = {"csv", "junit", "benchmark", "json"},
      .options = {{"RUN", "", "Names a run by its id or its label. The default is the newest run.",
                   &arguments->run},
                  {"--driver", "GLOB",
                   "Keeps only the drivers whose names match. It can be repeated.",
                   &arguments->drivers}},
      .run = [arguments](const Invocation& invocation) {
        return export_run(invocation, *arguments);
      }};
}

}  // namespace clbench::cli
