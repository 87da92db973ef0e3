#include <fmt/format.h>

#include <algorithm>

#include "results/report/format.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

void add_comparison(WebPage& page, const std::string& heading,
                    const analysis::SideComparison& comparison,
                    const std::optional<Rivals>& rivals = {}) {
  page.add_heading(heading);
  std::map<std::string, std::string> means;
  for (const analysis::FamilyMean& mean : comparison.families) {
    std::string& text =
        means[fmt::format("{} {} {}", mean.driver, mean.device.type, mean.device.index)];
    text += fmt::format("{}{} {:.3f}", text.empty() ? "" : ", ", mean.family, mean.ratio);
  }
  for (const auto& [device, text] : means)
    page.add_line({{"Geometric means on " + device + ": ", Tone::faint}, text});
  for (const std::string& warning : comparison.warnings) page.add_line({{warning, Tone::warning}});
  page.add(changes_table(comparison.cases, comparison.threshold, rivals));
}

/// Those that have a device, in the order asked for.
std::vector<std::string> working_drivers(const RunSummary& summary) {
  std::vector<std::string> names;
  for (const auto& rows : summary.by_device()) {
    const Target& target = *rows.front()->result.target;
    if (!target.device.type.empty() && std::ranges::count(names, target.driver.name) == 0)
      names.push_back(target.driver.name);
  }
  return names;
}

}  // namespace

void write_comparison_page(const Site& site) {
  const Run& run = site.tonight.run;
  WebPage page("Comparisons");
  page.add_line(
      {{fmt::format(
            "A ratio is the second time over the first, so above 1 is slower. The grey band behind "
            "its bar is the threshold, {:.3g}%. Times are by the device's events unless marked.",
            100 * site.policy.threshold),
        Tone::faint}});
  page.add_filter();
  add_comparison(page, fmt::format("Each driver in {}, against its recent runs", run_title(run)),
                 site.gate.comparison);
  const std::vector<std::string> drivers = working_drivers(site.tonight);
  const auto side = [&](const std::string& driver) { return fmt::format("{}@{}", driver, run.id); };
  for (const std::string& driver : drivers) {
    const auto pin = run.baselines.find(driver);
    const Rivals rivals{pin != run.baselines.end() ? pin->second : drivers.front(), driver};
    const bool shown_reversed =
        run.baselines.contains(rivals.a) && run.baselines.at(rivals.a) == driver;
    if (rivals.a == driver || shown_reversed || std::ranges::count(drivers, rivals.a) == 0)
      continue;
    add_comparison(
        page, fmt::format("{} against {}, in {}", driver, rivals.a, run_title(run)),
        analysis::compare(site.store, side(rivals.a), side(driver), {.policy = site.policy}),
        rivals);
  }
  page.write(site.folder / "compare.html");
}

}  // namespace clbench::report
