#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/local_paths.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

struct MatrixEntry {
  Cell cell;
  Html addition;
};

std::string column_heading(const DeviceKey& device) {
  return device.type.empty() ? device.driver + " (did not load)"
                             : fmt::format("{} ({} {})", device.driver, device.type, device.index);
}

std::string status_term(Status status) { return fmt::format("status:{}", name_of(status)); }

std::string url_encoded(std::string_view text) {
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    encoded += std::isalnum(byte) != 0 ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

MatrixEntry matrix_entry(const Site& site, const JudgedResult& row) {
  const Result& result = row.result;
  Cell cell = marked_status(site, row);
  if (const auto ns = median_ns(result))
    cell.text += " " + format_duration(*ns) + clock_mark(result.timing->clock);
  if (const Cell slowdown = slowdown_mark(site.notes_on(result)); !slowdown.text.empty())
    cell = {cell.text + ": " + slowdown.text, slowdown.tone};
  const std::string earlier = earlier_run_mark(site, result);
  std::vector<std::string> terms = {result.target->driver.name};
  if (earlier.empty()) terms.push_back(status_term(result.status));
  for (const signatures::Signature& signature : row.signatures) terms.push_back(signature.id);
  Html addition = search_terms(terms);
  if (row.signature)
    addition.markup +=
        small_print(linked(row.signature->id, signature_page(row.signature->id))).markup;
  if (!row.signature && is_failure(result.status))
    addition.markup += small_print(abridged(without_local_paths(result.detail), 120)).markup;
  addition.markup += small_print(earlier).markup;
  return {
      linked(cell, result_link(result.case_id, result.target->driver.name, result.target->device)),
      addition};
}

/// The worst has the lowest rank.
int rank_of(const Cell& cell, bool is_new) {
  if (is_new) return 0;
  return cell.tone == Tone::bad       ? 1
         : cell.tone == Tone::warning ? 2
         : cell.tone == Tone::faint   ? 3
                                      : 4;
}

}  // namespace

std::string matrix_link(Status status, const Target* target) {
  return "matrix.html?words=" + status_term(status) +
         (target == nullptr ? "" : "&column=" + url_encoded(column_heading(key_of(*target))));
}

void write_matrix_page(const Site& site) {
  std::vector<std::string> cases;
  std::map<std::string, int> worst;
  std::vector<DeviceKey> devices;
  std::map<Series, MatrixEntry> entries;
  const auto place = [&](const Series& series, MatrixEntry entry, bool is_new) {
    const int rank = rank_of(entry.cell, is_new);
    const auto [known, is_first] = worst.try_emplace(series.case_id, rank);
    if (is_first) cases.push_back(series.case_id);
    known->second = std::min(known->second, rank);
    if (std::ranges::count(devices, series.device) == 0) devices.push_back(series.device);
    entries[series] = std::move(entry);
  };
  for (const JudgedResult& row : site.latest.results)
    place(series_of(row.result), matrix_entry(site, row), site.notes_on(row.result).is_new);
  for (const analysis::CaseComparison* one : site.missing) {
    place({one->case_id, key_of(one->driver, one->device)},
          {linked({"missing", Tone::bad}, result_link(one->case_id, one->driver, one->device)),
           search_terms({one->driver})},
          !one->unreported);
  }

  std::ranges::stable_sort(cases, {}, [&](const std::string& id) { return worst.at(id); });
  std::vector<std::string> headings;
  std::vector<Column> columns = {{"case"}};
  for (const DeviceKey& device : devices)
    columns.push_back({headings.emplace_back(column_heading(device))});
  Table table(columns);
  CellAdditions additions;
  for (const std::string& id : cases) {
    std::vector<Cell> row = {linked(id, case_page(id))};
    for (const DeviceKey& device : devices) {
      MatrixEntry& entry = entries[{id, device}];
      additions[{table.rows().size(), row.size()}] = std::move(entry.addition);
      row.push_back(std::move(entry.cell));
    }
    table.add_row(std::move(row));
  }
  WebPage page("Cases and drivers");
  page.add_line(origin_line(site));
  page.add_line({{"The worst come first. Times are medians, by the device's events unless marked.",
                  Tone::faint}});
  page.add_filter(headings);
  page.add(html_of(table, additions));
  page.write(site.folder, "matrix.html");
}

}  // namespace clbench::report
