#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/verdicts/gate.hpp"
#include "results/report/views/run_document.hpp"
#include "results/report/views/signature_documents.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

/// Few enough that the verdict and its causes share the first screen.
constexpr std::size_t rows_on_index = 12;

std::vector<signatures::SignatureGroup> signatures_first_seen(const Site& site) {
  std::vector<signatures::SignatureGroup> fresh;
  std::ranges::copy_if(
      site.signatures, std::back_inserter(fresh), [&](const signatures::SignatureGroup& group) {
        return group.occurrences.front().run == site.tonight.run.id && !group.expected;
      });
  return fresh;
}

Html banner(const analysis::Gate& gate) {
  return {fmt::format(R"(<div class="banner" role="status">{}<small>{}</small></div>)",
                      html_of(gate_headline(gate)).markup, html_text(gate_counts(gate)))};
}

void add_changes(WebPage& page, const Site& site, const std::string& heading,
                 std::span<const analysis::CaseComparison> rows) {
  if (rows.empty()) return;
  page.add_heading(heading);
  page.add(changes_table(rows.first(std::min(rows.size(), rows_on_index)), site.policy.threshold));
  if (rows.size() > rows_on_index) {
    page.add_line(
        {linked(fmt::format("and {} more", rows.size() - rows_on_index), "compare.html")});
  }
}

template <class Wanted>
std::vector<analysis::CaseComparison> cases_where(const Site& site, Wanted wanted) {
  std::vector<analysis::CaseComparison> found;
  std::ranges::copy_if(site.gate.comparison.cases, std::back_inserter(found), wanted);
  return found;
}

Document environment_changes(const analysis::SideComparison& comparison) {
  Table table({{"driver"}, {"what"}, {"before"}, {"after"}});
  for (const analysis::Difference& one : comparison.differences)
    table.add_row({one.driver, one.what, one.a, one.b});
  Document document;
  document.table(std::move(table), "What changed around the cases");
  for (const std::string& warning : comparison.warnings) document.line(warning, Tone::warning);
  return document;
}

}  // namespace

void write_index_page(const Site& site) {
  const analysis::Gate& gate = site.gate;
  WebPage page("What changed since last night?");
  const std::size_t nights = gate.comparison.a.runs.size();
  page.add_line(
      {{run_heading(site.tonight.run) + (nights > 0 ? "; against " + counted(nights, "earlier run")
                                                    : "; there is no earlier run to compare with"),
        Tone::faint}});
  page.add(banner(gate));
  add_changes(page, site, "New regressions", gate.alarms);
  add_changes(page, site, "New cases that fail", gate.new_failures);
  add_changes(page, site, "Undecided, but perhaps much slower", gate.undecided);

  Document news;
  news.table(steps_table(site, gate.steps), "Lasting slowdowns that this run confirms");
  news.table(signatures_table(signatures_first_seen(site)), "Signatures not seen before");
  page.add(news);
  page.add(gate_remarks(gate));
  add_changes(
      page, site, "Improvements", cases_where(site, [](const analysis::CaseComparison& row) {
        return row.change == analysis::Change::fixed || row.change == analysis::Change::faster;
      }));
  page.add(environment_changes(gate.comparison));
  page.add(run_verdict(site.tonight));
  page.write(site.folder / "index.html");
}

}  // namespace clbench::report
