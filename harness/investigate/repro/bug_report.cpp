#include "harness/investigate/repro/bug_report.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <sstream>

#include "harness/investigate/repro/c_program.hpp"
#include "results/report/markdown.hpp"
#include "results/report/views/evidence.hpp"
#include "results/report/views/wording.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace clbench::repro {
namespace {

/// Trackers refuse larger attachments, and repro.c makes its own inputs.
constexpr std::size_t max_attached_input = std::size_t{8} << 20;

report::Table system_table(const report::SignatureDetail& detail) {
  const Result& result = detail.example.result;
  const auto& [driver, device, host] = *result.target;
  const report::Rate rate = report::rate_of(detail.group);
  report::Table table({{"what"}, {"value"}});
  table.add_row({"driver", report::build_in_words(driver)});
  table.add_row({"platform", driver.platform + ", " + driver.platform_version});
  table.add_row({"device", report::device_in_words(device)});
  table.add_row({"host", fmt::format("{}, {} cores, {}", host.cpu, host.cores, host.architecture)});
  table.add_row({"system", host.system});
  table.add_row({"case", result.case_id});
  table.add_row({"rate", fmt::format("{} of {} attempts", rate.hits, rate.attempts)});
  table.add_row({"clbench signature", detail.group.signature.id});
  return table;
}

/// Lists the plan's first launches. A report cannot be acted on without their work sizes.
report::Table launches_table(const Plan& plan) {
  constexpr std::size_t most_rows = 12;
  const auto sizes = [](const std::vector<std::size_t>& axes, const char* if_none) {
    return axes.empty() ? if_none : fmt::format("{}", fmt::join(axes, " x "));
  };
  report::Table table({{"kernel"}, {"global size"}, {"local size"}, {"global offset"}});
  std::size_t rows = 0;
  for (const Step& step : plan.steps) {
    const auto* launch = std::get_if<Launch>(&step);
    if (launch == nullptr || ++rows > most_rows) continue;
    table.add_row({launch->kernel, sizes(launch->global, ""),
                   sizes(launch->local, "left to the driver"), sizes(launch->offset, "none")});
  }
  if (rows > most_rows) table.add_row({fmt::format("and {} more", rows - most_rows), "", "", ""});
  return table;
}

std::string reproducer_commands(const DriverBuild& driver) {
  std::string assignments;
  for (const auto& [name, value] : driver.environment) {
    assignments += shell_quoted(fmt::format("{}={}", name, value)) + " ";
  }
  return fmt::format("cc repro.c {} -o repro\n{}{}./repro", link_flags(driver),
                     assignments.empty() ? "" : "env ", assignments);
}

}  // namespace

std::vector<Attachment> write_kernels_and_inputs(const Plan& plan, OutputFolder& folder) {
  std::vector<Attachment> written;
  const auto attach = [&](std::string name, std::string_view content, std::string description) {
    folder.write(name, content);
    written.push_back({std::move(name), std::move(description)});
  };
  for (const Program& program : plan.programs) {
    for (const Program& unit : program.units.empty() ? std::vector{program} : program.units) {
      attach(fmt::format("kernel{}.{}", written.empty() ? "" : std::to_string(written.size()),
                         unit.binary     ? "bin"
                         : unit.is_spirv ? "spv"
                                         : "cl"),
             unit.binary ? unit.binary->bytes : unit.source,
             unit.options.empty() ? "built with no options" : "built with " + unit.options);
    }
  }
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const Buffer& buffer = plan.buffers[i];
    if (std::holds_alternative<Poison>(buffer.contents) || buffer.bytes > max_attached_input)
      continue;
    const Bytes bytes = initial_bytes(buffer);
    attach(fmt::format("input{}.bin", i), chars_of(bytes),
           fmt::format("the {} bytes that '{}' starts with", bytes.size(), buffer.name));
  }
  return written;
}

std::string bug_report(const report::SignatureDetail& detail, const Plan& plan,
                       const std::vector<Attachment>& attachments,
                       const std::optional<Trial>& trial, const report::Document& findings) {
  const Result& result = detail.example.result;
  report::Document document;
  document.table(system_table(detail));
  document.heading("To reproduce");
  if (trial) {
    document.block(reproducer_commands(result.target->driver));
    document.line("It needs only OpenCL, and exits non-zero on the failure. " + trial->words);
    document.block(trial->output);
  }
  if (const Json parameters = Json::parse(result.parameters, nullptr, false);
      parameters.contains("argv")) {
    document.block(parameters["argv"].get<std::string>());
  }
  document.line("With clbench, on the machine where it was found:");
  document.block(result.command);

  document.table(launches_table(plan), "Work sizes");
  document.heading("What happened");
  document.append(report::evidence_document(detail.example.failure));
  document.append(findings);
  document.table(report::builds_table(detail.builds), "Driver builds that ran it");
  report::Table files({{"file"}, {"content"}});
  for (const auto& [name, description] : attachments) files.add_row({name, description});
  document.table(std::move(files), "Files");

  std::ostringstream out;
  out << "# " << report::markdown_text(detail.group.signature.title) << "\n\n";
  document.print(out, "markdown", false);
  return out.str();
}

}  // namespace clbench::repro
