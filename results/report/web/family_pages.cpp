#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/family.hpp"
#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/gate.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/chart.hpp"
#include "results/report/web/pages.hpp"
#include "support/text.hpp"

namespace clbench::report {
namespace {

/// A case's id, split at the axis that is its size: "matmul/tuned/f32/n:*", "n" and 1000.
struct SizedCase {
  std::string variant;  ///< what the cases on one curve share
  std::string axis;
  double size = 1;  ///< "64x32" counts as the product
};

SizedCase sized_case(const std::string& case_id) {
  SizedCase sized;
  for (const std::string_view axis : split(case_id, "/")) {
    const auto colon = axis.find(':');
    const bool is_size = sized.axis.empty() &&
                         (axis.starts_with("n:") || axis.starts_with("nodes:") ||
                          std::ranges::count(case_id, ':') == 1) &&
                         colon != std::string_view::npos &&
                         axis.find_first_of("123456789", colon) == colon + 1 &&
                         axis.find_first_not_of("0123456789x", colon + 1) == std::string_view::npos;
    sized.variant += sized.variant.empty() ? "" : "/";
    sized.variant += is_size ? fmt::format("{}:*", axis.substr(0, colon)) : std::string(axis);
    if (!is_size) continue;
    sized.axis = axis.substr(0, colon);
    for (const std::string_view number : split(axis.substr(colon + 1), "x"))
      sized.size *= std::max(1.0, std::strtod(std::string(number).c_str(), nullptr));
  }
  return sized;
}

bool has_rate(const Result& result) {
  return result.status == Status::pass && median_ns(result) > 0.0 && result.timing->work.items > 0;
}

/// Whether the result has no rate because something is amiss, and not for being skipped or untimed.
bool is_marked_gap(const Result& result) {
  return result.status != Status::pass && result.status != Status::skip;
}

/// A case's results, by their place among the devices.
using ByDevice = std::map<std::size_t, const JudgedResult*>;
using Cases = std::map<std::string, ByDevice>;

struct RateUnit {
  const char* name = "";
  double Work::*amount = &Work::items;
};

/// Below one operation a byte, memory is the limit on every device.
RateUnit unit_for(const Cases& cases) {
  Work sum;
  for (const auto& entry : cases) {
    for (const auto& [device, row] : entry.second) {
      if (!has_rate(row->result)) continue;
      const Work& work = row->result.timing->work;
      sum = {sum.bytes + work.bytes, sum.flops + work.flops, sum.items + work.items};
    }
  }
  if (sum.items == 0) return {};
  if (sum.flops > sum.bytes) return {"GFLOP/s", &Work::flops};
  return sum.bytes > 0 ? RateUnit{"GB/s", &Work::bytes} : RateUnit{"Gitem/s", &Work::items};
}

/// A variant is shown if it has a rate, or if a case that has a size failed to give one.
bool is_worth_showing(const Cases& cases) {
  return std::ranges::any_of(cases, [](const auto& entry) {
    const bool sized = !sized_case(entry.first).axis.empty() && !family_for(entry.first).has_parts;
    return std::ranges::any_of(entry.second, [&](const auto& cell) {
      return has_rate(cell.second->result) || (sized && is_marked_gap(cell.second->result));
    });
  });
}

/// The results of one build on one device. No line joins those of two builds.
struct BuildLine {
  ChartLine line;
  std::set<RunId> runs;
};

void add_variant(WebPage& page, Table& table, const Site& site, const std::string& variant,
                 const Cases& cases, const std::vector<std::string>& headings) {
  const RateUnit unit = unit_for(cases);
  std::map<std::pair<std::size_t, std::string>, BuildLine> lines;
  std::multimap<double, std::vector<Cell>> rows;
  for (const auto& [id, results] : cases) {
    const double size = sized_case(id).size;
    std::vector<Cell> cells = {linked(id, case_page(id)), unit.name};
    cells.resize(2 + headings.size());
    for (const auto& [device, row] : results) {
      const Result& result = row->result;
      const double rate = has_rate(result)
                              ? result.timing->work.*unit.amount / median_ns(result).value_or(0)
                              : chart_gap;
      Cell cell = has_rate(result) ? Cell(format_number(rate) + clock_mark(result.timing->clock))
                                   : marked_status(site, *row);
      cell.text += earlier_run_mark(site, result);
      cells[2 + device] =
          linked(cell, result_link(id, result.target->driver.name, result.target->device));
      if (!has_rate(result) && !is_marked_gap(result)) continue;
      BuildLine& build = lines[{device, version_and_build(result.target->driver)}];
      build.runs.insert(site.run_of(result));
      build.line.points.push_back({size, rate});
      if (!has_rate(result)) build.line.failures.push_back(size);
    }
    rows.emplace(size, std::move(cells));
  }
  for (auto& entry : rows) table.add_row(std::move(entry.second));
  Chart chart{
      .title = variant,
      .x_label = sized_case(cases.begin()->first).axis,
      .y_label = unit.name,
      .failure_legend = "a size at which the line of that colour did not pass; the table says why"};
  std::set<std::size_t> drawn;
  for (auto& [key, build] : lines) {
    ChartLine& line = build.line;
    // A device keeps its style from chart to chart, and a second build of it gets a spare one.
    line.style = drawn.insert(key.first).second
                     ? key.first
                     : headings.size() + chart.lines.size() - drawn.size();
    line.name =
        fmt::format("{} in run{} {} ({})", headings[key.first], build.runs.size() > 1 ? "s" : "",
                    fmt::join(build.runs, ", "), key.second);
    if (!line.failures.empty())
      line.name += fmt::format(": no pass at {} of {}", line.failures.size(),
                               counted(line.points.size(), "size"));
    std::ranges::sort(line.points, {}, &ChartPoint::x);
    chart.lines.push_back(std::move(line));
  }
  if (cases.size() > 1) page.add(html_of(chart));
}

}  // namespace

void write_family_pages(const Site& site) {
  const auto devices = site.latest.by_device();
  const std::vector<std::string> headings = device_headings(devices);
  std::map<std::string, std::map<std::string, Cases>> families;
  std::vector<Column> columns = {{"case"}, {"unit"}};
  for (std::size_t i = 0; i < devices.size(); ++i) {
    columns.push_back({headings[i], Align::right});
    for (const JudgedResult* row : devices[i]) {
      const std::string& id = row->result.case_id;
      families[std::string(family_of(id))][sized_case(id).variant][id][i] = row;
    }
  }
  WebPage list("Throughput against size");
  list.add(unloaded_drivers_document(site.gate));
  bool any = false;
  for (const auto& [family, variants] : families) {
    WebPage page("Throughput of " + family);
    page.add_line(origin_line(site));
    page.add(unloaded_drivers_document(site.gate));
    Table table(columns);
    for (const auto& [variant, cases] : variants) {
      if (is_worth_showing(cases)) add_variant(page, table, site, variant, cases, headings);
    }
    if (table.empty()) continue;
    any = true;
    page.add(html_of(table));
    page.write(site.folder, family_page(family));
    list.add_line({linked(family, family_page(family)),
                   {": " + counted(table.rows().size(), "case"), Tone::faint}});
  }
  list.add_line(any ? origin_line(site) : Document::Line{"No workload has been timed."});
  list.write(site.folder, "throughput.html");
}

}  // namespace clbench::report
