#include "results/report/views/signature_documents.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/chart.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

Chart occurrences_chart(const Site& site, const signatures::SignatureGroup& group) {
  std::map<RunId, int> counts;
  for (const signatures::Occurrence& one : group.occurrences) ++counts[one.run];
  std::set<RunId> relevant;
  for (const std::string& driver : group.drivers()) {
    for (const RunId run : site.store.runs_of(driver)) relevant.insert(run);
  }
  ChartLine line;
  for (const Run& run : site.history.runs) {
    constexpr std::chrono::days margin{30};
    if (run.started < group.occurrences.front().started - margin ||
        run.started > group.occurrences.back().started + margin)
      continue;
    if (relevant.contains(run.id))
      line.points.push_back({chart_time(run.started), static_cast<double>(counts[run.id])});
  }
  return {.title = "In each run of the drivers that have it",
          .across = Chart::Across::time,
          .x_label = "UTC",
          .y_label = "results",
          .lines = {line}};
}

}  // namespace

void write_signature_pages(const Site& site) {
  CaseTallies tallies;
  for (const signatures::SignatureGroup& group : site.signatures) {
    WebPage page("Signature");
    page.add(signature_document(detail_of(site.store, group, tallies)));
    page.add_heading("History");
    page.add(html_of(occurrences_chart(site, group)));
    if (group.trend != signatures::Trend::gone) {
      Document entries;
      entries.block(expect_entries(group), "To accept it, add this to the settings");
      page.add(entries);
    }
    page.write(site.folder / signature_page(group.signature.id));
  }
  WebPage list("Signatures");
  site.signatures.empty() ? list.add_line({"No failures."}) : list.add_filter();
  list.add(html_of(signatures_table(site.signatures)));
  list.write(site.folder / "signatures.html");
}

}  // namespace clbench::report
