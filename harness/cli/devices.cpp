#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/flag_values.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/judge/setup/examine.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/matrix/selection.hpp"
#include "results/record_json.hpp"
#include "results/report/table.hpp"
#include "results/report/views/json_fields.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct DevicesArguments {
  matrix::Selection selection;
  std::optional<double> timeout;
  bool details = false;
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

std::string version_text(int version) { return fmt::format("{}.{}", version / 10, version % 10); }

/// All that decides which cases the device can run.
Json details_of(const DeviceFacts& facts) {
  std::vector<std::string> c_versions;
  std::ranges::transform(facts.c_versions.empty() ? std::vector{facts.c_version} : facts.c_versions,
                         std::back_inserter(c_versions), version_text);
  return {{"opencl_version", version_text(facts.opencl_version)},
          {"opencl_c_versions", c_versions},
          {"profile", facts.profile},
          {"extensions", facts.extensions},
          {"platform_extensions", facts.platform_extensions},
          {"features", facts.c_features},
          {"compiler", facts.compiler},
          {"linker", facts.linker},
          {"svm", facts.svm},
          {"spirv_version",
           facts.spirv_version == 0 ? Json() : Json(version_text(facts.spirv_version))},
          {"max_image3d_size", facts.images ? Json(facts.max_image3d_size) : Json::array()},
          {"int64", facts.int64},
          {"uneven_groups", facts.uneven_groups},
          {"denormal_floats", facts.denormal_floats},
          {"max_work_item_sizes", facts.max_work_item_sizes},
          {"max_image_size", facts.images ? Json(facts.max_image_size) : Json::array()},
          {"max_constant_buffer_bytes", facts.max_constant_buffer},
          {"base_alignment_bytes", facts.base_alignment},
          {"native_float_width", facts.native_float_width}};
}

void print_details(std::ostream& out, const DeviceFacts& facts) {
  constexpr std::size_t width = 100;
  const Json details = details_of(facts);
  for (const auto& [name, value] : details.items()) {
    std::string line = fmt::format("    {}:", name);
    for (const Json& item : value) {
      const std::string word =
          item.is_string() ? printable_line(item.get<std::string>()) : item.dump();
      if (line.size() + word.size() >= width) out << std::exchange(line, "     ") << '\n';
      line += ' ' + word;
    }
    out << line << (value.empty() ? " none\n" : "\n");
  }
}

void print_drivers(const Invocation& invocation, const std::vector<drivers::Driver>& drivers,
                   bool details) {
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
    for (const drivers::DriverDevice& device : driver.devices) {
      print_device(out, device.identity);
      if (details) print_details(out, device.facts);
    }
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
      row["devices"].emplace_back(device.identity).update(details_of(device.facts));
    rows.push_back(std::move(row));
  }
  return {{"drivers", rows}};
}

ExitStatus show_devices(const Invocation& invocation, const DevicesArguments& arguments) {
  const drivers::ChildLimits limits{.timeout =
                                        drivers::timeout_from(arguments.timeout.value_or(20))};
  supervisor::Supervisor supervisor;
  auto drivers = drivers::listed_drivers(
      supervisor,
      matrix::selected_drivers(drivers::find_drivers(invocation.settings), arguments.selection),
      limits);
  // The settings name drivers for bench alone, which other programs need not see.
  if (invocation.settings.drivers.empty())
    setup::note_unseen_drivers(supervisor, drivers, limits.timeout);
  if (invocation.format == "json") {
    invocation.out << printed_json(drivers_json(drivers));
  } else {
    print_drivers(invocation, drivers, arguments.details);
  }
  if (drivers.empty()) throw InputError(drivers::no_driver_advice);
  return ExitStatus::fine;
}

}  // namespace

Subcommand devices_command() {
  auto arguments = std::make_shared<DevicesArguments>();
  return {.name = "devices",
          .summary = "Lists the drivers and their devices, and says why one is unusable.",
          .description =
              "It lists the drivers of the settings. If the settings name none, it lists those "
              "that are installed.",
          .page = "reference/settings.md",
          .examples = {"bench devices", "bench devices --details", "bench devices --format json"},
          .formats = {"text", "json"},
          .options = {{"--driver", "NAME", "Lists only this driver. It can be repeated.",
                       &arguments->selection.drivers},
                      {"--timeout", "SECONDS",
                       "Gives each driver this long to answer. The default is 20.",
                       &arguments->timeout},
                      {"--details", "",
                       "Adds each device's versions, extensions, features and further limits. JSON "
                       "always has them.",
                       &arguments->details}},
          .run = [arguments](const Invocation& invocation) {
            return show_devices(invocation, *arguments);
          }};
}

}  // namespace clbench::cli
