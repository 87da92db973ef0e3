#include <algorithm>
#include "results/report/views/signature_documents.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/chart.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

using RunsOfSeries = std::map<Series, std::vector<RunId>>;

Chart occurrences_chart(const Site& site, const signatures::SignatureGroup& group,
                        RunsOfSeries& known) {
  constexpr std::chrono::days margin{30};
  const Moment first = group.occurrences.front().started - margin;
  const Moment last = std::min(group.occurrences.back().started + margin, site.tonight.run.started);
  const auto start_of = [&](RunId run) { return site.run(run).started; };
  std::map<RunId, double> counts;
  std::set<const Series*> seen;
  for (const signatures::Occurrence& one : group.occurrences) {
    ++counts[one.run];
    if (!seen.insert(one.series.get()).second) continue;
    const auto [runs, is_new] = known.try_emplace(*one.series);
    if (is_new) runs->second = site.store.runs_that_ran(*one.series);
    for (auto run = std::ranges::lower_bound(runs->second, first, {}, start_of);
         run != runs->second.end() && start_of(*run) <= last; ++run)
      counts.try_emplace(*run);
  }
  ChartLine line;
  for (auto run = std::ranges::lower_bound(site.all_runs, first, {}, &Run::started);
       run != site.all_runs.end() && run->started <= last; ++run) {
    line.points.push_back(
        {chart_time(run->started), counts.contains(run->id) ? counts[run->id] : chart_gap});
  }
  return {.title = "Results that have it; a gap is a run without its cases",
          .across = Chart::Across::time,
          .x_label = "UTC",
          .y_label = "results",
          .lines = {line}};
}

}  // namespace

void write_signature_pages(const Site& site) {
  CaseTallies tallies;
  RunsOfSeries runs;
  for (const signatures::SignatureGroup& group : site.signatures) {
    WebPage page("Signature " + group.signature.id);
    add_with_commands(
        page, site,
        signature_document(detail_of(site.store, group, tallies), site.commands.file_flags));
    page.add_heading("History");
    page.add(html_of(occurrences_chart(site, group, runs)));
    if (group.trend != signatures::Trend::gone && !group.expected) {
      Document entries;
      entries.block(expect_entries(group), "To accept it, add this to the settings");
      page.add(entries);
    }
    page.write(site.folder, signature_page(group.signature.id));
  }
  WebPage list("Signatures");
  site.signatures.empty() ? list.add_line({"No failures that blame a driver."}) : list.add_filter();
  list.add(html_of(signatures_table(site.signatures)));
  list.write(site.folder, "signatures.html");
}

}  // namespace clbench::report
