#include <fmt/format.h>

#include <algorithm>

#include "results/report/format.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

void add_comparison(WebPage& page, const std::string& heading,
                    const analysis::SideComparison& comparison) {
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
  page.add(changes_table(comparison.cases, comparison.threshold));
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
  page.add_line({{fmt::format("A ratio is the time after over the time before, so above 1 is "
                              "slower. Its bar spans 1/2 to 2; "
                              "the grey band is the threshold, {:.3g}%.",
                              100 * site.policy.threshold),
                  Tone::faint}});
  page.add_filter();
  add_comparison(page, fmt::format("Each driver in {}, against its recent runs", run_title(run)),
                 site.gate.comparison);
  const std::vector<std::string> drivers = working_drivers(site.tonight);
  const auto side = [&](const std::string& driver) { return fmt::format("{}@{}", driver, run.id); };
  for (std::size_t i = 1; i < drivers.size(); ++i) {
    add_comparison(page,
                   fmt::format("{} (after) against {} (before), in {}", drivers[i], drivers.front(),
                               run_title(run)),
                   analysis::compare(site.store, side(drivers.front()), side(drivers[i]),
                                     {.policy = site.policy}));
  }
  page.write(site.folder / "compare.html");
}

}  // namespace clbench::report
