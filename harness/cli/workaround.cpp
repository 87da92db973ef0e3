#include "harness/cli/workaround.hpp"

#include <fmt/format.h>
#include "harness/cli/reproducer.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/config/user_cases.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/matrix/selection.hpp"
#include "results/record_json.hpp"
#include "results/report/views/workarounds.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct WorkaroundArguments {
  std::string signature;
  signatures::FailureFilter filter;
  std::optional<double> timeout;
};

/// Its stored plan, or else the probe or the command of the settings that it came from.
Recipe recipe_of(const Invocation& invocation, const Result& result, const DeviceFacts& device) {
  if (!result.plan.json.empty()) return unpacked(result.plan);
  for (const Case& test : config::all_cases(invocation.settings)) {
    if (test.open && (test.id == result.case_id ||
                      (test.has_parts && result.case_id.starts_with(test.id + '/'))))
      return test.open()(device);
  }
  throw InputError(
      fmt::format("{} has no kernel of its own, and is not in the settings. Add it as a "
                  "[[command]], or `bench record` it and take the signature of its replay",
                  result.case_id));
}

ExitStatus print_workarounds(const Invocation& invocation, const WorkaroundArguments& arguments) {
  const report::SignatureDetail detail =
      stored_failure(invocation, store::Store::open_to_read(invocation.database),
                     arguments.signature, arguments.filter);
  const signatures::Example& example = detail.example;
  const std::string& id = detail.group.signature.id;
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor, [](const std::string&) {}};
  const drivers::Driver driver = failing_driver(invocation, supervisor, example);
  const int device = example.result.target->device.index;
  const auto found = search_aloud(
      invocation, context,
      {recipe_of(invocation, example.result,
                 driver.devices[static_cast<std::size_t>(device)].facts),
       &driver,
       device,
       {drivers::timeout_from(arguments.timeout ? arguments.timeout : example.failure.timeout_s)},
       failure_rate_of(example)});
  if (!found)
    throw InputError(fmt::format("{} no longer fails on {}, so there is nothing to work around",
                                 example.result.case_id, driver.build.name));
  if (invocation.format == "json") {
    Json rows = *found;
    for (std::size_t i = 0; i < found->size(); ++i)
      rows[i]["line"] = report::workaround_line((*found)[i]);
    invocation.out << printed_json({{"signature", id},
                                    {"driver", driver.build.name},
                                    {"case", example.result.case_id},
                                    {"workarounds", rows}});
  } else {
    report::workarounds_document(*found).print(invocation.out, invocation.format,
                                               invocation.colour);
  }
  store::Store::open_to_write(invocation.database).set_workarounds(id, driver.build, *found);
  return ExitStatus::fine;
}

}  // namespace

drivers::Driver failing_driver(const Invocation& invocation, supervisor::Supervisor& supervisor,
                               const signatures::Example& example) {
  const Target& target = *example.result.target;
  std::vector<drivers::Driver> drivers = matrix::selected_drivers(
      drivers::find_drivers(invocation.settings), {.drivers = {target.driver.name}});
  drivers.resize(1);
  drivers::Driver driver = drivers::listed_drivers(supervisor, std::move(drivers), {}).at(0);
  if (target.device.index >= std::ssize(driver.devices))
    throw InputError(fmt::format("{} has no device {} here. {}", target.driver.name,
                                 target.device.index, driver.problem));
  return driver;
}

double failure_rate_of(const signatures::Example& example) {
  return static_cast<double>(example.result.failures.size()) / std::max(1, example.result.attempts);
}

std::optional<std::vector<Workaround>> search_aloud(const Invocation& invocation,
                                                    jobs::RunContext& context,
                                                    const workaround::Search& search) {
  return workaround::find_workarounds(
      context, search, [&](const Workaround& change, Status status) {
        invocation.log << fmt::format("{:<11} with {}\n", name_of(status),
                                      report::workaround_line(change))
                       << std::flush;
      });
}

Subcommand workaround_command() {
  const auto given = std::make_shared<WorkaroundArguments>();
  return {.name = "workaround",
          .summary = "Find build options and driver variables under which a failure goes away",
          .examples = {"bench workaround 3fa9c1d27b40",
                       "bench workaround 3fa9 --driver pocl-7.1 --format json"},
          .formats = {"text", "json", "markdown"},
          .options = {{"SIGNATURE", "", "An id from `bench crashes`, or the start of one",
                       &given->signature, true},
                      driver_filter_option(given->filter),
                      case_filter_option(given->filter),
                      {"--timeout", "SECONDS",
                       "What counts as a hang (default: 60, or the limit that a hang passed)",
                       &given->timeout}},
          .run = [given](const Invocation& invocation) {
            return print_workarounds(invocation, *given);
          }};
}

}  // namespace clbench::cli
