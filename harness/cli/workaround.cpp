#include "harness/cli/failure_options.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/investigate/workaround/stored_failure.hpp"
#include "results/record_json.hpp"
#include "results/report/views/workarounds.hpp"

namespace clbench::cli {
namespace {

struct WorkaroundArguments {
  std::string signature;
  signatures::FailureFilter filter;
  std::optional<double> timeout;
};

ExitStatus print_workarounds(const Invocation& invocation, const WorkaroundArguments& arguments) {
  const report::SignatureDetail detail =
      stored_failure(invocation, arguments.signature, arguments.filter);
  const signatures::Example& example = detail.example;
  const std::string& id = detail.group.signature.id;
  const auto [driver, found] = workaround::search_stored_failure(example, invocation.settings,
                                                                 arguments.timeout, invocation.log);
  if (invocation.format == "json") {
    Json rows = found;
    for (std::size_t i = 0; i < found.size(); ++i)
      rows[i]["line"] = report::workaround_line(found[i]);
    invocation.out << printed_json({{"signature", id},
                                    {"driver", driver.name},
                                    {"case", example.result.case_id},
                                    {"workarounds", rows}});
  } else {
    report::workarounds_document(found).print(invocation.out, invocation.format, invocation.colour);
  }
  store::Store::open_to_write(invocation.database).set_workarounds(id, driver, found);
  return ExitStatus::fine;
}

}  // namespace

Subcommand workaround_command() {
  const auto given = std::make_shared<WorkaroundArguments>();
  return {.name = "workaround",
          .summary = "Finds build options and variables that make a failure go away.",
          .description =
              "It tries each documented setting of the driver, and says how much each workaround "
              "costs in time. A later `bench repro` puts the workarounds in its report.",
          .page = "reference/bug-reports.md",
          .examples = {"bench workaround 3fa9c1d27b40",
                       "bench workaround 3fa9 --driver pocl-7.1 --format json"},
          .formats = {"text", "json", "markdown"},
          .options = {signature_option(given->signature), driver_filter_option(given->filter),
                      case_filter_option(given->filter), hang_timeout_option(given->timeout)},
          .run = [given](const Invocation& invocation) {
            return print_workarounds(invocation, *given);
          }};
}

}  // namespace clbench::cli
