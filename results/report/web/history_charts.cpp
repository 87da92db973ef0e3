#include "results/report/web/history_charts.hpp"

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/views/wording.hpp"
#include "results/stats/paired.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clbench::report {
namespace {

std::vector<ChartMark> marks_of(const Site& site, std::span<const Plotted> rows,
                                std::span<const analysis::SeriesPoint> points,
                                std::span<const analysis::HistoryStep> steps) {
  std::map<RunId, std::string> of_steps;
  for (const analysis::HistoryStep& step : steps)
    of_steps[step.first] +=
        fmt::format("; {}, {}", change_in_words(step.change), step_in_words(step));
  std::vector<ChartMark> all;
  std::vector<ChartMark> at_steps;
  const Plotted* timed = nullptr;
  const analysis::PinnedNight* pinned = nullptr;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Plotted& row = rows[i];
    const auto step = of_steps.find(points[i].run);
    std::string events = step == of_steps.end() ? "" : step->second;
    if (i > 0 && rows[i - 1].target != row.target &&
        rows[i - 1].target->driver != row.target->driver)
      events += "; a new build of " + build_in_words(row.target->driver);
    if (row.median_ns && timed != nullptr && timed->clock != row.clock)
      events += fmt::format("; timed from here by {}", clock_in_words(row.clock));
    if (row.median_ns) timed = &row;
    if (const auto& night = points[i].pinned) {
      if (pinned != nullptr && pinned->baseline->driver != night->baseline->driver)
        events += "; another baseline: " + build_in_words(night->baseline->driver);
      pinned = &*night;
    }
    if (events.empty()) continue;
    all.push_back({chart_time(row.started), run_title(site.run(points[i].run)) + events});
    if (step != of_steps.end()) at_steps.push_back(all.back());
  }
  // A driver that is built every night would bury the chart.
  constexpr std::size_t most_marks = 16;
  return all.size() > most_marks ? at_steps : all;
}

/// A mark for each of the last runs, for a series that has no times to plot.
Html status_marks(std::span<const analysis::SeriesPoint> points) {
  constexpr std::size_t most_runs = 60;
  std::string items;
  for (const analysis::SeriesPoint& point : points.last(std::min(points.size(), most_runs))) {
    const Status status = point.outcome.status;
    const char* symbol = status == Status::pass              ? "✓"
                         : signatures::has_signature(status) ? "✗"
                                                             : "○";
    items += fmt::format(
        "<li>{}{}</li>",
        html_of(Cell(fmt::format("{} {}", symbol, with_spaces(name_of(status))), tone_of(status)))
            .markup,
        small_print(fmt::format("run {}", point.run)).markup);
  }
  return {fmt::format(R"(<h2>Run by run, oldest first</h2><ol class="nights">{}</ol>)", items)};
}

}  // namespace

Html history_charts(const Site& site, std::span<const Plotted> rows,
                    std::span<const analysis::SeriesPoint> points,
                    std::span<const analysis::HistoryStep> steps) {
  if (std::ranges::none_of(rows, [](const Plotted& row) { return row.median_ns.has_value(); }))
    return points.empty() ? Html{} : status_marks(points);
  if (rows.size() < 2) return {};
  Chart times{.title = "Time",
              .across = Chart::Across::time,
              .x_label = "UTC",
              .y_label = "ms",
              .lines = {{"median of all samples, as shown above", 0},
                        {"its faster rounds, which separate runs are compared by", 1}},
              .marks = marks_of(site, rows, points, steps),
              .failure_legend = "a run in which it did not pass"};
  Chart ratios{.across = Chart::Across::time,
               .x_label = "UTC",
               .y_label = "ratio",
               .lines = {{"timed side by side; this is what the gate follows", 2}}};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double x = chart_time(rows[i].started);
    const auto& pinned = points[i].pinned;
    times.lines[0].points.push_back({x, rows[i].median_ns.value_or(chart_gap) / 1e6});
    times.lines[1].points.push_back(
        {x, points[i].level.rounds > 0 ? points[i].level.ns / 1e6 : chart_gap});
    if (const Status status = points[i].outcome.status;
        status != Status::pass && status != Status::skip)
      times.lines[0].failures.push_back(x);
    ratios.lines[0].points.push_back(
        {x, pinned ? std::exp(stats::trimmed_mean(pinned->rounds).mean) : chart_gap});
    if (pinned) ratios.title = "Time over that of " + pinned->baseline->driver.name;
  }
  if (ratios.title.empty()) return html_of(times);
  ratios.marks = times.marks;
  return {html_of(ratios).markup + html_of(times).markup};
}

}  // namespace clbench::report
