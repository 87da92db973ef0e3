#pragma once

// Charts in plain SVG. Lines differ in their markers as well as in colour.

#include <limits>
#include <string>
#include <vector>

#include "results/report/web/page.hpp"
#include "results/run.hpp"
#include "results/stats/verdict.hpp"

namespace clbench::report {

/// A point with this y breaks its line.
inline constexpr double chart_gap = std::numeric_limits<double>::quiet_NaN();

struct ChartPoint {
  double x = 0;
  double y = 0;
};

struct ChartLine {
  std::string name;
  std::size_t style = 0;  ///< picks the colour and the marker
  std::vector<ChartPoint> points;
  std::vector<double> failures;  ///< where it has crosses, just above the x axis
};

/// A dashed upright line with a number, which the caption explains.
struct ChartMark {
  double x = 0;
  std::string text;
};

struct Chart {
  enum class Across {
    size,  ///< positive numbers, on a logarithmic scale
    time,  ///< chart_time of moments
  };
  std::string title;
  Across across = Across::size;
  std::string x_label;
  std::string y_label;
  std::vector<ChartLine> lines;
  std::vector<ChartMark> marks;
  std::string failure_legend;  ///< what a cross means
};

double chart_time(Moment moment);

/// The y axis starts at zero. Empty if there is nothing to draw.
Html html_of(const Chart& chart);

/// A ratio and its interval over the threshold's band, on a logarithmic scale from the inverse
/// of `scale_end` to `scale_end`. An interval that goes further ends in an arrowhead.
Html interval_bar(const stats::Estimate& estimate, double threshold, double scale_end);

}  // namespace clbench::report
