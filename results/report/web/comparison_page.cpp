#include <fmt/format.h>

#include <algorithm>

#include "results/report/format.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

struct ComparisonSection {
  std::string heading;
  analysis::SideComparison comparison;
  std::optional<DriverPair> drivers;
};

void add_comparison(WebPage& page, const ComparisonSection& section, double scale_end) {
  const analysis::SideComparison& comparison = section.comparison;
  page.add(Html{"<div class=\"group\">"});
  page.add_heading(section.heading);
  std::map<std::string, std::string> means;
  for (const analysis::FamilyMean& mean : comparison.families) {
    std::string& text =
        means[fmt::format("{} {} {}", mean.driver, mean.device.type, mean.device.index)];
    text += fmt::format("{}{} {:.3f}", text.empty() ? "" : ", ", mean.family, mean.ratio);
  }
  for (const auto& [device, text] : means)
    page.add_line({{"Geometric means on " + device + ": ", Tone::faint}, text});
  for (const std::string& warning : comparison.warnings) page.add_line({{warning, Tone::warning}});
  page.add(changes_table(comparison.cases, comparison.threshold, scale_end, section.drivers));
  page.add(Html{"</div>\n"});
}

/// The drivers that have results, in the order asked for.
std::vector<std::string> working_drivers(const RunSummary& summary) {
  std::vector<std::string> names;
  for (const auto& rows : summary.by_device()) {
    const Target& target = *rows.front()->result.target;
    if (std::ranges::count(names, target.driver.name) == 0) names.push_back(target.driver.name);
  }
  return names;
}

std::vector<ComparisonSection> comparison_sections(const Site& site) {
  const Run& run = site.tonight.run;
  std::vector<ComparisonSection> sections = {
      {fmt::format("Each driver in {}, against its recent runs", run_title(run)),
       site.gate.comparison}};
  const std::vector<std::string> drivers = working_drivers(site.tonight);
  const auto side = [&](const std::string& driver) { return fmt::format("{}@{}", driver, run.id); };
  for (const std::string& driver : drivers) {
    const auto pin = run.baselines.find(driver);
    const DriverPair pair{pin != run.baselines.end() ? pin->second : drivers.front(), driver};
    const bool shown_reversed =
        run.baselines.contains(pair.a) && run.baselines.at(pair.a) == driver;
    if (pair.a == driver || shown_reversed || std::ranges::count(drivers, pair.a) == 0) continue;
    sections.push_back(
        {fmt::format("{} against {}, in {}", driver, pair.a, run_title(run)),
         analysis::compare(site.store, side(pair.a), side(driver), {.policy = site.policy}), pair});
  }
  return sections;
}

}  // namespace

void write_comparison_page(const Site& site) {
  const std::vector<ComparisonSection> sections = comparison_sections(site);
  double scale_end = 1;
  for (const ComparisonSection& section : sections)
    scale_end = std::max(scale_end, scale_end_for(section.comparison.cases, site.policy.threshold));
  WebPage page("Comparisons");
  page.add_line(
      {{fmt::format("A ratio is the second time over the first, so above 1 is slower; its interval "
                    "follows it. "
                    "All bars have one scale, and their grey band is the threshold, {:.3g}%.",
                    100 * site.policy.threshold),
        Tone::faint}});
  page.add_line(
      {{"Separate runs are compared by their faster rounds, since noise only adds time. Drivers "
        "that "
        "took turns are compared turn by turn, so the first time is the second's median over that "
        "ratio. "
        "Times are by the device's events unless marked.",
        Tone::faint}});
  page.add_filter();
  for (const ComparisonSection& section : sections) add_comparison(page, section, scale_end);
  page.write(site.folder, "compare.html");
}

}  // namespace clbench::report
