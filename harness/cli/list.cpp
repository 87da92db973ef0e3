#include <set>

#include "harness/cli/selection_options.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/config/user_cases.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/listing.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

std::vector<Case> cases_meant(const config::Settings& settings,
                              const matrix::Selection& selection) {
  std::vector<Case> cases = matrix::selected_cases(config::all_cases(settings), selection);
  if (selection.drivers.empty() && selection.devices.empty()) return cases;
  supervisor::Supervisor supervisor;
  const auto drivers = drivers::listed_drivers(
      supervisor, matrix::selected_drivers(drivers::find_drivers(settings), selection), {});
  std::set<std::string> requested;
  for (const Request& request : matrix::requests_for(drivers, cases, selection)) {
    requested.insert(request.cases.begin(), request.cases.end());
  }
  std::erase_if(cases, [&](const Case& test) { return !requested.contains(test.id); });
  return cases;
}

ExitStatus list_cases(const Invocation& invocation, const matrix::Selection& selection) {
  const std::vector<Case> cases = cases_meant(invocation.settings, selection);
  if (invocation.format == "text") {
    for (const Case& test : cases) invocation.out << printable_line(test.id) << '\n';
    return ExitStatus::fine;
  }
  Json rows = Json::array();
  for (const Case& test : cases) rows.push_back({{"case", test.id}, {"suites", test.suites}});
  invocation.out << printed_json({{"cases", rows}});
  return ExitStatus::fine;
}

}  // namespace

Subcommand list_command() {
  auto selection = std::make_shared<matrix::Selection>();
  return {.name = "list",
          .summary = "Prints the cases that `bench run` would run with the same flags.",
          .page = "reference/running.md",
          .examples = {"bench list", "bench list --suite nightly --case 'matmul/*'"},
          .formats = {"text", "json"},
          .options = selection_options(*selection),
          .run = [selection](const Invocation& invocation) {
            return list_cases(invocation, *selection);
          }};
}

}  // namespace clbench::cli
