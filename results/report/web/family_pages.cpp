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

/// What the cases on one curve share: "matmul/tuned/f32/n:*".
std::string variant_of(const std::string& case_id) {
  std::string variant;
  for (const std::string_view axis : split(case_id, "/")) {
    const auto colon = axis.find(':');
    const bool numeric =
        colon != std::string_view::npos && axis.find_first_of("0123456789", colon) == colon + 1;
    variant +=
        fmt::format("{}{}", variant.empty() ? "" : "/",
                    numeric ? fmt::format("{}:*", axis.substr(0, colon)) : std::string(axis));
  }
  return variant;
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
          .first->second.points.push_back({work.items, rate});
      row[2 + device] = format_number(rate);
    }
    rows.emplace(results.begin()->second->timing->work.items, std::move(row));
  }
  for (auto& entry : rows) table.add_row(std::move(entry.second));
  Chart chart{.title = variant, .x_label = "size, in the family's items", .y_label = unit.name};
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
        families[std::string(family_of(id))][variant_of(id)][id][i] = &row->result;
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
