#include "results/report/web/profile_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "results/report/format.hpp"
#include "results/report/verdicts/profile.hpp"

namespace clbench::report {
namespace {

// These are in pixels. Each bar has its label above it, so that long names need no margin.
constexpr double bars_width = 540;
constexpr double longest_bar = 330;
constexpr double bar_height = 13;
constexpr double label_height = 22;

const char* kind_colour(EntryKind kind) {
  // These are from Okabe and Ito's palette for colour-blind readers.
  constexpr std::array colours = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#999"};
  return colours.at(static_cast<std::size_t>(kind));
}

/// Draws labels and bars from the top down, on one scale.
class BarChart {
 public:
  explicit BarChart(double longest_ns) : pixels_per_ns_(longest_bar / std::max(1.0, longest_ns)) {}

  void add_label(const std::string& text) {
    top_ += label_height;
    svg_ +=
        fmt::format(R"(<text x="0" y="{:.0f}">{}</text>)", top_ - 4, html_text(abridged(text, 60)));
  }

  /// Each piece has its name, count and time as a tooltip. The total follows, with the `device`.
  void add_bar(const std::vector<ProfileEntry>& pieces, const std::string& device = "") {
    double sum_ns = 0;
    for (const ProfileEntry& piece : pieces) {
      svg_ += fmt::format(
          R"(<rect x="{:.1f}" y="{:.0f}" width="{:.1f}" height="{}" fill="{}"><title>{}: {}, count {}</title></rect>)",
          sum_ns * pixels_per_ns_, top_, piece.time_ns * pixels_per_ns_, bar_height,
          kind_colour(piece.kind),
          html_text(piece.name.empty() ? kind_in_words(piece.kind) : piece.name),
          format_duration(piece.time_ns), piece.count);
      sum_ns += piece.time_ns;
    }
    svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.0f}">{}{}</text>)", sum_ns * pixels_per_ns_ + 5,
                        top_ + 11, format_duration(sum_ns),
                        device.empty() ? "" : " on " + html_text(abridged(device, 18)));
    top_ += bar_height + 2;
  }

  std::string figure(const char* title) const {
    std::string legend;
    for (const EntryKind kind : entry_kinds) {
      legend += fmt::format(
          R"(<span><svg width="12" height="12" aria-hidden="true"><rect width="12" height="12" fill="{}"/></svg> {}</span>)",
          kind_colour(kind), kind_in_words(kind));
    }
    return fmt::format(
        R"(<figure><b>{0}</b><svg class="bars" role="img" aria-label="{0}" width="{1}" viewBox="0 0 {1} {2:.0f}">{3}</svg><figcaption>{4}</figcaption></figure>)",
        title, bars_width, top_ + 6, svg_, legend);
  }

 private:
  double pixels_per_ns_;
  double top_ = 0;
  std::string svg_;
};

}  // namespace

Html profile_charts(const analysis::ProgramProfile& profile) {
  constexpr std::size_t most_entries = 8;
  const std::vector<const analysis::DeviceProfile*> devices = timed_devices(profile);
  if (devices.empty()) return {};
  double longest_ns = 0;
  double longest_entry_ns = 0;
  for (const analysis::DeviceProfile* device : devices) {
    longest_ns = std::max(longest_ns, device->time_ns.value_or(0));
    longest_entry_ns = std::max(longest_entry_ns, device->entries.front().time_ns);
  }
  BarChart wholes(longest_ns);
  for (const analysis::DeviceProfile* device : devices) {
    std::vector<ProfileEntry> kinds;
    kinds.reserve(entry_kinds.size());
    for (const EntryKind kind : entry_kinds) kinds.push_back(device->total(kind));
    wholes.add_label(device_label(*device));
    wholes.add_bar(kinds);
  }
  BarChart entries(longest_entry_ns);
  std::vector<ProfileRow> rows = entry_rows(devices);
  rows.resize(std::min(rows.size(), most_entries));
  for (const ProfileRow& row : rows) {
    const EntryKind kind = row.kind.value_or(EntryKind::call);
    entries.add_label(
        fmt::format("{} ({}, count {})", abridged(row.name, 36), kind_name(kind), row.count));
    for (std::size_t i = 0; i < devices.size(); ++i)
      entries.add_bar({{kind, row.name, row.count, row.times_ns[i]}},
                      devices.size() == 1 ? "" : device_label(*devices[i]));
  }
  return {wholes.figure("The whole program") + entries.figure("The longest entries") + '\n'};
}

}  // namespace clbench::report
