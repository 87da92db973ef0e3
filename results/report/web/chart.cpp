#include "results/report/web/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "results/report/format.hpp"

namespace clbench::report {
namespace {

// The plot's edges in the picture, in pixels.
constexpr double plot_left = 56;
constexpr double plot_right = 530;
constexpr double plot_top = 34;
constexpr double plot_bottom = 210;
/// With more points than this, markers would hide the line.
constexpr std::size_t most_markers = 40;

const char* colour_of(std::size_t style) {
  // Okabe and Ito's palette for colour-blind readers, less its yellow.
  constexpr std::array colours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                  "#e69f00", "#56b4e9", "#000"};
  return colours.at(style % colours.size());
}

std::string marker(std::size_t style, double x, double y) {
  constexpr std::array shapes = {"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z",
                                 "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z", "m0 4l4-7h-8z"};
  const bool hollow = style / shapes.size() % 2 == 1;
  return fmt::format(R"(<path d="M{:.1f} {:.1f}{}" stroke="{}" fill="{}"/>)", x, y,
                     shapes.at(style % shapes.size()), colour_of(style),
                     hollow ? "white" : colour_of(style));
}

std::string cross(std::size_t style, double x, double y) {
  return fmt::format(R"(<path class="failure" stroke="{}" d="M{:.1f} {:.1f}m-4-4l8 8m0-8l-8 8"/>)",
                     colour_of(style), x, y);
}

/// 1, 2 or 5 times a power of ten, that covers `span` in about four steps.
double tick_step(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 4)));
  const double digits = span / 4 / power;
  return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

class Plotter {
 public:
  explicit Plotter(const Chart& chart) : chart_(chart) {
    double highest = 0;
    for (const ChartLine& line : chart.lines) {
      for (const ChartPoint& point : line.points) {
        cover(point.x);
        if (std::isfinite(point.y)) highest = std::max(highest, point.y);
      }
    }
    has_values_ = highest > 0;
    y_step_ = tick_step(has_values_ ? highest : 1);
    y_ticks_ = std::max(1, static_cast<int>(std::ceil(highest / y_step_)));
  }

  bool empty() const { return first_ > last_; }

  std::string axes() const {
    std::string svg =
        label(0, 15, "start", has_values_ ? chart_.y_label : "") +
        label((plot_left + plot_right) / 2, plot_bottom + 37, "middle", chart_.x_label);
    for (int i = 0; i <= y_ticks_; ++i) {
      const double y = y_of(i * y_step_);
      svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", plot_left, y, plot_right);
      if (has_values_)
        svg += label(plot_left - 10, y + 4, "end", fmt::format("{:.6g}", i * y_step_));
    }
    for (const auto& [x, text] : x_ticks()) {
      svg += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", x_of(x), plot_top,
                         plot_bottom + 4);
      svg += label(x_of(x), plot_bottom + 18, "middle", text);
    }
    return svg;
  }

  std::string data() const {
    std::string svg;
    int failing_lines = 0;
    for (const ChartLine& line : chart_.lines) {
      std::string path;
      for (std::size_t i = 0; i < line.points.size(); ++i) {
        const auto& [x, y] = line.points[i];
        if (!std::isfinite(y)) continue;
        const bool joined = i > 0 && std::isfinite(line.points[i - 1].y);
        const bool alone =
            !joined && (i + 1 == line.points.size() || !std::isfinite(line.points[i + 1].y));
        path += fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', x_of(x), y_of(y));
        if (alone || line.points.size() <= most_markers)
          svg += marker(line.style, x_of(x), y_of(y));
      }
      svg += fmt::format(R"(<path class="line" stroke="{}" d="{}"/>)", colour_of(line.style), path);
      // Each line's crosses have a height of their own, so that none hides another's.
      const double height = plot_bottom - (line.failures.empty() ? 0 : 9 * failing_lines++);
      for (const double x : line.failures) svg += cross(line.style, x_of(x), height);
    }
    for (std::size_t i = 0; i < chart_.marks.size(); ++i) {
      const double x = x_of(chart_.marks[i].x);
      svg += fmt::format(R"(<path class="mark" d="M{:.1f} {}V{}"/>)", x, plot_top, plot_bottom);
      svg += label(x, plot_top - 3, "middle", std::to_string(i + 1));
    }
    return svg;
  }

 private:
  static std::string label(double x, double y, const char* anchor, std::string_view text) {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                       html_text(text));
  }

  double scaled(double x) const { return chart_.across == Chart::Across::size ? std::log10(x) : x; }

  void cover(double x) {
    first_ = std::min(first_, x);
    last_ = std::max(last_, x);
  }

  double x_of(double x) const {
    const double span = scaled(last_) - scaled(first_);
    return std::lerp(plot_left, plot_right, span > 0 ? (scaled(x) - scaled(first_)) / span : 0.5);
  }

  double y_of(double y) const { return std::lerp(plot_bottom, plot_top, y / (y_step_ * y_ticks_)); }

  std::vector<std::pair<double, std::string>> x_ticks() const {
    std::vector<std::pair<double, std::string>> ticks;
    if (chart_.across == Chart::Across::size) {
      constexpr double label_width = 80;
      std::set<double> sizes;
      for (const ChartLine& line : chart_.lines) {
        for (const ChartPoint& point : line.points) sizes.insert(point.x);
      }
      for (const double size : sizes) {
        if (ticks.empty() || x_of(size) - x_of(ticks.back().first) >= label_width)
          ticks.emplace_back(
              size, size < 1e6 ? fmt::format("{:.0f}", size) : fmt::format("{:.3g}", size));
      }
      return ticks;
    }
    constexpr double week = 7 * 24 * 3600;
    for (int i = 0; i <= (last_ > first_ ? 3 : 0); ++i) {
      const double x = std::lerp(first_, last_, i / 3.0);
      const Moment moment{std::chrono::seconds(std::llround(x))};
      ticks.emplace_back(
          x, last_ - first_ > week ? format_date(moment) : format_moment(moment).substr(5));
    }
    return ticks;
  }

  const Chart& chart_;
  double first_ = HUGE_VAL;
  double last_ = -HUGE_VAL;
  bool has_values_ = false;
  double y_step_ = 1;
  int y_ticks_ = 1;
};

std::string caption_of(const Chart& chart) {
  std::string caption;
  for (const ChartLine& line : chart.lines) {
    if (line.name.empty()) continue;
    caption += fmt::format(R"(<span><svg width="12" height="12">{}</svg> {}</span>)",
                           marker(line.style, 6, 6), html_text(line.name));
  }
  if (std::ranges::any_of(chart.lines,
                          [](const ChartLine& line) { return !line.failures.empty(); }))
    caption += fmt::format("<div>&times; {}</div>", html_text(chart.failure_legend));
  for (std::size_t i = 0; i < chart.marks.size(); ++i) {
    caption += fmt::format("<div>{}: {}</div>", i + 1, html_text(chart.marks[i].text));
  }
  return caption;
}

}  // namespace

double chart_time(Moment moment) {
  return std::chrono::duration<double>(moment.time_since_epoch()).count();
}

Html html_of(const Chart& chart) {
  const Plotter plotter(chart);
  if (plotter.empty()) return {};
  return {fmt::format(
      R"(<figure><b>{0}</b><svg class="chart" role="img" aria-label="{0}" width="570" viewBox="0 0 570 252">{1}{2}</svg><figcaption>{3}</figcaption></figure>)",
      html_text(chart.title), plotter.axes(), plotter.data(), caption_of(chart))};
}

Html interval_bar(const stats::Estimate& estimate, double threshold, double scale_end) {
  constexpr double middle = 90;
  const auto x_of = [&](double ratio) {
    return middle + 54 * std::clamp(std::log(ratio) / std::log(scale_end), -1.0, 1.0);
  };
  const double band = x_of(1 + threshold) - middle;
  return {fmt::format(
      R"(<svg class="bar" width="180" height="14" aria-hidden="true"><rect class="band" x="{0:.1f}" width="{1:.1f}" height="14"/>)"
      R"(<path class="mark" d="M90 0v14"/><g class="interval"><path d="M{2:.1f} 7H{3:.1f}M{2:.1f} 7{6}M{3:.1f} 7{7}"/><circle cx="{4:.1f}" cy="7" r="2"/></g>)"
      R"(<text x="32" y="11" text-anchor="end">&divide;{5:g}</text><text x="148" y="11">&times;{5:g}</text></svg>)",
      middle - band, 2 * band, x_of(estimate.low), x_of(estimate.high), x_of(estimate.ratio),
      scale_end, estimate.low * scale_end < 1 ? "l4-3v6z" : "m0-4v8",
      estimate.high > scale_end ? "l-4-3v6z" : "m0-4v8")};
}

}  // namespace clbench::report
