#include <fmt/format.h>

#include <algorithm>

#include "results/names.hpp"
#include "results/profile_rounds.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/verdicts/gate.hpp"
#include "results/report/views/run_document.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

using Verdicts = std::vector<analysis::CaseComparison>;

/// The tables are short enough that the verdict and its causes share the first screen.
constexpr std::size_t rows_on_index = 12;

Html banner(const analysis::Gate& gate) {
  std::string counts;
  for (const Cell& piece : gate_counts(gate)) counts += html_of(piece).markup;
  return {fmt::format(R"(<div class="banner" role="status" id="new">{}<small>{}</small></div>)",
                      html_of(gate_headline(gate)).markup, counts)};
}

void add_changes(WebPage& page, const Site& site, const std::string& heading,
                 const Verdicts& rows) {
  if (rows.empty()) return;
  const double threshold = site.policy.threshold;
  page.add_heading(heading);
  page.add(changes_table(std::span(rows).first(std::min(rows.size(), rows_on_index)), threshold,
                         scale_end_for(site.gate.comparison.cases, threshold)));
  if (rows.size() > rows_on_index) {
    page.add_line({linked(fmt::format("and {} more", rows.size() - rows_on_index),
                          "compare.html?words=recent-runs")});
  }
}

template <class Wanted>
Verdicts verdicts_where(const Verdicts& all, Wanted wanted) {
  Verdicts found;
  std::ranges::copy_if(all, std::back_inserter(found), wanted);
  return found;
}

void add_missing_results(WebPage& page, const Site& site) {
  std::map<std::pair<std::string, std::string>, std::vector<const analysis::CaseComparison*>>
      groups;
  for (const analysis::CaseComparison& one : site.gate.comparison.cases) {
    if (one.change == analysis::Change::missing)
      groups[{driver_and_device(one.driver, one.device), one.explanation}].push_back(&one);
  }
  if (groups.empty()) return;
  Table table({{"driver"}, {"missing"}, {"why"}});
  for (const auto& [cause, rows] : groups) {
    const analysis::CaseComparison& first = *rows.front();
    table.add_row(
        {cause.first,
         rows.size() == 1
             ? linked(first.case_id, result_link(first.case_id, first.driver, first.device))
             : linked(counted(rows.size(), "result"), "compare.html?words=recent-runs+missing"),
         cause.second});
  }
  page.add(Html{"<h2 id=\"missing\">Missing results</h2>\n"});
  page.add(html_of(table));
}

Document environment_changes(const analysis::SideComparison& comparison) {
  Table table({{"driver"}, {"what"}, {"before"}, {"now"}});
  for (const analysis::Difference& one : comparison.differences)
    table.add_row({one.driver, one.what, one.a, one.b});
  Document document;
  document.table(std::move(table), "What changed around the cases");
  for (const std::string& warning : comparison.warnings) document.line(warning, Tone::warning);
  return document;
}

Document device_counts(const Site& site) {
  Document document;
  document.heading("Summary");
  const auto devices = site.tonight.by_device();
  const std::vector<std::string> headings = device_headings(devices);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    std::map<Status, std::size_t> counts;
    for (const JudgedResult* row : devices[i]) ++counts[row->result.status];
    Document::Line line = {headings[i] + ": "};
    for (const auto& [status, count] : counts) {
      if (line.size() > 1) line.emplace_back(", ");
      line.push_back(
          linked({fmt::format("{} {}", count, with_spaces(name_of(status))), tone_of(status)},
                 matrix_link(status, devices[i].front()->result.target.get())));
    }
    document.line(std::move(line));
  }
  for (const auto& entry : site.gate.unloaded_drivers)
    document.line({entry.first + ": ", linked({"did not load", Tone::bad}, "index.html#missing")});
  if (const std::size_t missing = site.gate.comparison.count(analysis::Change::missing);
      missing > 0)
    document.line({"In all: ",
                   linked({fmt::format("{} missing", missing), Tone::bad}, "index.html#missing")});
  if (devices.empty() && site.gate.unloaded_drivers.empty()) document.line("no results");
  return document;
}

Document profile_links(const Site& site) {
  Document links;
  std::set<std::string> listed;
  for (const JudgedResult& row : site.tonight.results) {
    const std::string& id = row.result.case_id;
    if (!is_profile_case(id) || !row.result.timing || !listed.insert(id).second) continue;
    if (listed.size() == 1) links.heading("Where the recorded programs' time goes");
    links.line({linked(id, case_page(id))});
  }
  return links;
}

}  // namespace

void write_index_page(const Site& site) {
  using analysis::CaseComparison;
  using enum analysis::Change;
  const analysis::Gate& gate = site.gate;
  const Verdicts& all = gate.comparison.cases;
  WebPage page("What changed since last night?");
  page.add_line({{run_heading(site.tonight.run) + "; " + earlier_runs_in_words(gate, site.all_runs),
                  Tone::faint}});
  page.add(banner(gate));
  add_changes(
      page, site, "New regressions",
      verdicts_where(gate.alarms, [](const CaseComparison& row) { return row.change != missing; }));
  add_changes(page, site, "New failures, of cases that had not been passing", gate.new_failures);
  Document steps;
  steps.table(steps_table(site, gate.steps), "Lasting slowdowns that this run confirms");
  page.add(steps);
  add_missing_results(page, site);
  add_changes(page, site, "Undecided, but perhaps much slower", gate.undecided);
  add_changes(page, site, "Newly unchecked: nothing independent checked their values",
              gate.newly_unchecked);
  add_changes(
      page, site, "Findings that changed",
      verdicts_where(all, [](const CaseComparison& row) { return row.change == finding_differs; }));
  page.add(baseline_ratios_document(gate, rows_on_index));
  add_changes(page, site, "Still slower, as a gate has reported or the settings expect",
              verdicts_where(all, [](const CaseComparison& row) {
                return row.change == slower && (row.known || row.expected);
              }));
  page.add(gate_remarks(gate));
  add_changes(page, site, "Improvements", verdicts_where(all, [](const CaseComparison& row) {
                return tone_of(row.change) == Tone::good && !row.flaky;
              }));
  add_changes(page, site, "Known flakes: they keep coming and going, and fail no night",
              gate.flaky);

  Document failures;
  failures.table(failures_table(site), "Failures, new ones first");
  failures.append(batch_failures_document(site.tonight));
  failures.append(fixed_document(gate.fixed));
  page.add(failures);
  page.add(environment_changes(gate.comparison));
  page.add(profile_links(site));
  page.add(device_counts(site));
  page.write(site.folder, "index.html");
}

}  // namespace clbench::report
