#include "results/report/views/portability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>
#include <vector>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/views/wording.hpp"

namespace clbench::report {
namespace {

Cell support_cell(const JudgedResult& row) {
  const Result& result = row.result;
  if (result.status == Status::pass) return {"works", Tone::good};
  if (result.detail.starts_with(unclaimed_feature)) return {"not claimed", Tone::faint};
  const Cell status = status_cell(row);
  if (row.signature) return {"broken: " + status.text, status.tone};
  return {(result.status == Status::skip ? "claimed, untested: " : "") + status.text, status.tone};
}

Cell finding_cell(const JudgedResult& row) {
  return has_finding(row.result) ? Cell("pass (finding)", Tone::warning) : status_cell(row);
}

void add_family_table(Document& document, const Family& family, const RunSummary& summary,
                      const OriginNote& origin) {
  const auto devices = summary.by_device();
  const std::vector<std::string> headings = device_headings(devices);
  const bool findings = family.layout == FamilyLayout::findings;
  std::map<std::string, std::vector<Cell>> grid;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> details;
  for (std::size_t column = 0; column < devices.size(); ++column) {
    for (const JudgedResult* row : devices[column]) {
      const Result& result = row->result;
      const std::string& id = result.case_id;
      if (family_of(id) != family.name) continue;
      const std::string note = origin ? origin(result) : "";
      Cell cell = findings ? finding_cell(*row) : support_cell(*row);
      cell.text = with_spaces(cell.text) + note;
      auto& cells = grid.try_emplace(id, devices.size() + 1).first->second;
      cells.front() = linked(findings ? id : id.substr(id.find('/') + 1), case_page(id));
      cells[column + 1] =
          linked(cell, result_link(id, result.target->driver.name, result.target->device));
      if (findings && !result.detail.empty())
        details[{id, result.detail}].push_back(headings[column] + note);
    }
  }
  std::vector<Column> columns = {{family.name}};
  for (const std::string& heading : headings) columns.push_back({heading});
  Table table(columns);
  for (auto& entry : grid) table.add_row(std::move(entry.second));
  document.table(std::move(table), family.heading);

  if (!details.empty()) document.heading("Findings and workarounds");
  for (const auto& [detail, drivers] : details) {
    document.line({linked(detail.first, case_page(detail.first)),
                   {fmt::format(" on {}: ", fmt::join(drivers, ", ")), Tone::faint},
                   detail.second});
  }
}

}  // namespace

bool has_finding(const Result& result) {
  return result.status == Status::pass && !result.detail.empty() &&
         family_for(result.case_id).layout == FamilyLayout::findings;
}

Document family_tables(const RunSummary& summary, FamilyLayout layout, const OriginNote& origin) {
  Document document;
  for (const Family& family : described_families()) {
    if (family.layout == layout) add_family_table(document, family, summary, origin);
  }
  return document;
}

}  // namespace clbench::report
