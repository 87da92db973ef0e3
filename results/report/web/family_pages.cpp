#include <fmt/format.h>

#include <algorithm>

#include "results/names.hpp"
#include "results/report/format.hpp"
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

bool declares_work(const Result& result) {
  return median_ns(result) > 0.0 && result.timing->work.items > 0;
}

/// A case's results, by their place among the devices.
using ByDevice = std::map<std::size_t, const Result*>;
using Cases = std::map<std::string, ByDevice>;

struct RateUnit {
  const char* name;
  double Work::*amount;
};

/// Below one operation a byte, memory is the limit on every device.
RateUnit unit_for(const Cases& cases) {
  Work sum;
  for (const auto& entry : cases) {
    sum.flops += entry.second.begin()->second->timing->work.flops;
    sum.bytes += entry.second.begin()->second->timing->work.bytes;
  }
  if (sum.flops > sum.bytes) return {"GFLOP/s", &Work::flops};
  return sum.bytes > 0 ? RateUnit{"GB/s", &Work::bytes} : RateUnit{"Gitem/s", &Work::items};
}

void add_variant(WebPage& page, Table& table, const std::string& variant, const Cases& cases,
                 const std::vector<std::string>& headings) {
  const RateUnit unit = unit_for(cases);
  std::map<std::size_t, ChartLine> lines;
  std::multimap<double, std::vector<Cell>> rows;
  for (const auto& [id, results] : cases) {
    std::vector<Cell> row = {linked(id, case_page(id)), unit.name};
    row.resize(2 + headings.size());
    for (const auto& [device, result] : results) {
      const Work& work = result->timing->work;
      const double rate = work.*unit.amount / median_ns(*result).value_or(0);
      lines.try_emplace(device, ChartLine{headings[device], device})
          .first->second.points.push_back({sized_case(id).size, rate});
      row[2 + device] = format_number(rate) + clock_mark(result->timing->clock);
    }
    rows.emplace(sized_case(id).size, std::move(row));
  }
  for (auto& entry : rows) table.add_row(std::move(entry.second));
  Chart chart{
      .title = variant, .x_label = sized_case(cases.begin()->first).axis, .y_label = unit.name};
  for (auto& entry : lines) {
    std::ranges::sort(entry.second.points, {}, &ChartPoint::x);
    chart.lines.push_back(std::move(entry.second));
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
      if (declares_work(row->result))
        families[std::string(family_of(id))][sized_case(id).variant][id][i] = &row->result;
    }
  }
  WebPage list("Throughput against size");
  if (families.empty()) list.add_line({"No workload has been timed."});
  for (const auto& [family, variants] : families) {
    WebPage page("Throughput of " + family);
    Table table(columns);
    for (const auto& [variant, cases] : variants)
      add_variant(page, table, variant, cases, headings);
    page.add(html_of(table));
    page.write(site.folder / family_page(family));
    list.add_line({linked(family, family_page(family)),
                   {": " + counted(table.rows().size(), "case"), Tone::faint}});
  }
  list.write(site.folder / "throughput.html");
}

}  // namespace clbench::report
