#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/names.hpp"
#include "results/report/export/export.hpp"
#include "results/report/format.hpp"
#include "support/text.hpp"

namespace clbench::report {
namespace {

std::string csv_field(std::string_view text) {
  std::string field = printable_line(text);
  // A spreadsheet runs a cell that starts so, quoted or not.
  const std::string_view content = trimmed(field);
  if (!content.empty() && content.find_first_of("=+-@") == 0) field.insert(0, "'");
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string csv_number(std::optional<double> value) {
  return value > 0.0 ? fmt::format("{:.9g}", *value) : "";
}

void write_row(std::ostream& out, const Run& run, const JudgedResult& row,
               std::string_view status) {
  const Result& result = row.result;
  const Target& target = *result.target;
  const std::optional<double> ns = median_ns(result);
  const bool timed = ns > 0.0;
  std::vector<std::string> fields = {fmt::to_string(run.id),
                                     run.label,
                                     iso_moment(run.started),
                                     target.host.name,
                                     result.case_id,
                                     target.driver.name,
                                     target.driver.version,
                                     target.device.name,
                                     target.device.type,
                                     std::to_string(target.device.index),
                                     std::string(status),
                                     std::string(name_of(result.phase)),
                                     row.signature ? row.signature->id : "",
                                     row.expected ? "1" : "0",
                                     std::to_string(result.attempts),
                                     std::to_string(result.failures.size()),
                                     csv_number(ns),
                                     timed ? csv_number(result.timing->work.bytes / *ns) : "",
                                     timed ? csv_number(result.timing->work.flops / *ns) : "",
                                     std::string(timed ? name_of(result.timing->clock) : ""),
                                     csv_number(result.build_ns),
                                     csv_number(result.transfer_ns),
                                     result.detail};
  for (std::string& field : fields) field = csv_field(field);
  out << fmt::format("{}\r\n", fmt::join(fields, ","));
}

}  // namespace

void write_csv(std::ostream& out, const RunSummary& summary) {
  out << "run,label,started,host,case,driver,driver_version,device,device_type,device_index,status,"
         "phase,signature,expected,attempts,failed_attempts,time_ns,gb_per_s,gflop_per_s,clock,"
         "build_ns,transfer_ns,detail\r\n";
  for (const JudgedResult& row : summary.results) {
    write_row(out, summary.run, row, name_of(row.result.status));
  }
  for (const MissingResult& one : summary.missing) {
    const auto target = std::make_shared<Target>(Target{{.name = one.driver}, one.device});
    write_row(out, summary.run, {{.case_id = one.case_id, .target = target}}, "missing");
  }
}

}  // namespace clbench::report
