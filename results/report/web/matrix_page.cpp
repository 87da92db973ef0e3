#include <fmt/format.h>

#include <algorithm>

#include "results/report/format.hpp"
#include "results/report/views/run_document.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

Cell matrix_cell(const Site& site, const JudgedResult& row) {
  Cell cell = marked_status(site, row);
  if (const auto ns = median_ns(row.result))
    cell.text += " " + format_duration(*ns) + clock_mark(row.result.timing->clock);
  if (row.result.status == Status::pass && site.news.contains(series_of(row.result)))
    cell = {cell.text + " (slower)", Tone::bad};
  if (const auto run = site.earlier_runs.find(row.result.key); run != site.earlier_runs.end()) {
    cell.text += fmt::format(" [run {}]", run->second);
  }
  return cell;
}

/// Lower is worse.
int rank_of(const Cell& cell, bool is_news) {
  if (is_news) return 0;
  return cell.tone == Tone::bad       ? 1
         : cell.tone == Tone::warning ? 2
         : cell.tone == Tone::faint   ? 3
                                      : 4;
}

}  // namespace

void write_matrix_page(const Site& site) {
  std::vector<std::string> cases;
  std::map<std::string, std::map<std::string, Cell>> cells;
  std::map<std::string, int> worst;
  // A device with only missing results has a column too.
  std::vector<std::pair<std::string, Device>> devices;
  const auto place = [&](const std::string& case_id, const std::string& driver,
                         const Device& device, const Cell& cell) {
    if (!cells.contains(case_id)) cases.push_back(case_id);
    const int rank = rank_of(cell, site.news.contains({case_id, key_of(driver, device)}));
    worst[case_id] = std::min(rank, worst.try_emplace(case_id, rank).first->second);
    const bool known = std::ranges::any_of(devices, [&](const auto& other) {
      return key_of(other.first, other.second) == key_of(driver, device);
    });
    if (!known) devices.emplace_back(driver, device);
    cells[case_id][device_anchor(driver, device)] =
        linked(cell, result_link(case_id, driver, device));
  };
  for (const JudgedResult& row : site.latest.results) {
    const Target& target = *row.result.target;
    place(row.result.case_id, target.driver.name, target.device, matrix_cell(site, row));
  }
  for (const MissingResult& one : site.latest.missing)
    place(one.case_id, one.driver, one.device, {"missing", Tone::bad});

  std::ranges::stable_sort(cases, {}, [&](const std::string& id) { return worst.at(id); });
  std::vector<std::string> headings;
  std::vector<Column> columns = {{"case"}};
  for (const auto& [driver, device] : devices) {
    columns.push_back({headings.emplace_back(
        device.type.empty() ? driver + " (no device)"
                            : fmt::format("{} ({} {})", driver, device.type, device.index))});
  }
  Table table(columns);
  for (const std::string& id : cases) {
    std::vector<Cell> row = {linked(id, case_page(id))};
    for (const auto& [driver, device] : devices)
      row.push_back(cells[id][device_anchor(driver, device)]);
    table.add_row(std::move(row));
  }
  WebPage page("Cases and drivers");
  page.add_line(
      {{run_heading(site.tonight.run) +
            ". Worst first; times are by the device's events unless marked" +
            (site.earlier_runs.empty() ? "" : ". A cell that names a run is from the week before."),
        Tone::faint}});
  page.add_filter(headings);
  page.add(html_of(table));
  page.write(site.folder / "matrix.html");
}

}  // namespace clbench::report
