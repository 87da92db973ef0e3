#pragma once

#include "results/report/web/chart.hpp"
#include "results/report/web/pages.hpp"

#include <optional>
#include <vector>

namespace clbench::report {

/// What the charts need of one result, besides its analysis::SeriesPoint.
struct Plotted {
  Moment started;
  std::optional<double> median_ns;
  Clock clock = Clock::event;
  std::shared_ptr<const Target> target;
};

/// A series' times and, where it has a baseline, its ratio to that. If it has no times, its
/// status in each run. `rows` and `points` run in step.
Html history_charts(const Site& site, std::span<const Plotted> rows,
                    std::span<const analysis::SeriesPoint> points,
                    std::span<const analysis::HistoryStep> steps);

}  // namespace clbench::report
