#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/flag_values.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/drivers/discovery.hpp"
#include "harness/drivers/listing.hpp"
#include "harness/matrix/selection.hpp"
#include "results/record_json.hpp"
#include "results/report/table.hpp"
#include "results/report/views/json_fields.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct DevicesArguments {
  matrix::Selection selection;
  std::optional<double> timeout;
};

void print_device(std::ostream& out, const Device& device) {
  const auto limit = [&](const char* name) { return printable_line(device.limits.at(name)); };
  out << fmt::format("  {} {}: {}\n", device.type, device.index, printable_line(device.name))
      << fmt::format("    {}; {}\n", limit("opencl"), limit("opencl_c"))
      << fmt::format(
             "    {} compute units at {} MHz; work-groups of {}; fp64 {}, fp16 {}, images {}\n",
             limit("compute_units"), limit("clock_mhz"), limit("max_work_group_size"),
             limit("fp64"), limit("fp16"), limit("images"))
      << fmt::format("    {} MB global memory, {} MB a buffer, {} KB local\n",
                     limit("global_memory_mb"), limit("max_allocation_mb"),
                     limit("local_memory_kb"));
}

void print_drivers(const Invocation& invocation, const std::vector<drivers::Driver>& drivers) {
  std::ostream& out = invocation.out;
  for (const drivers::Driver& driver : drivers) {
    const DriverBuild& build = driver.build;
    out << (&driver == drivers.data() ? "" : "\n") << printable_line(build.name) << ": ";
    if (driver.problem.empty()) {
      out << printable_line(fmt::format("{} {} ({})", build.platform, build.version, build.library))
          << '\n';
    } else {
      out << report::toned("unusable", report::Tone::bad, invocation.colour) << "\n  "
          << printable_line(driver.problem) << '\n';
    }
    if (!driver.note.empty()) out << "  note: " << printable_line(driver.note) << '\n';
    for (const drivers::DriverDevice& device : driver.devices) print_device(out, device.identity);
  }
}

Json drivers_json(const std::vector<drivers::Driver>& drivers) {
  Json rows = Json::array();
  for (const drivers::Driver& driver : drivers) {
    Json row = driver.build;
    row["problem"] = report::or_null(driver.problem);
    row["note"] = report::or_null(driver.note);
    row["devices"] = Json::array();
    for (const drivers::DriverDevice& device : driver.devices)
      row["devices"].push_back(device.identity);
    rows.push_back(std::move(row));
  }
  return {{"drivers", rows}};
}

ExitStatus show_devices(const Invocation& invocation, const DevicesArguments& arguments) {
  const drivers::ChildLimits limits{.timeout =
                                        drivers::timeout_from(arguments.timeout.value_or(20))};
  supervisor::Supervisor supervisor;
  const auto drivers = drivers::listed_drivers(
      supervisor,
      matrix::selected_drivers(drivers::find_drivers(invocation.settings), arguments.selection),
      limits);
  if (invocation.format == "json") {
    invocation.out << printed_json(drivers_json(drivers));
  } else {
    print_drivers(invocation, drivers);
  }
  if (drivers.empty()) throw InputError(drivers::no_driver_advice);
  return ExitStatus::fine;
}

}  // namespace

Subcommand devices_command() {
  auto arguments = std::make_shared<DevicesArguments>();
  return {.name = "devices",
          .summary = "List every driver and device, and why one is unusable",
          .examples = {"bench devices", "bench devices --format json"},
          .formats = {"text", "json"},
          .options = {{"--driver", "NAME", "Only this driver. Repeatable",
                       &arguments->selection.drivers},
                      {"--timeout", "SECONDS", "How long a driver may take to answer (default: 20)",
                       &arguments->timeout}},
          .run = [arguments](const Invocation& invocation) {
            return show_devices(invocation, *arguments);
          }};
}

}  // namespace clbench::cli
