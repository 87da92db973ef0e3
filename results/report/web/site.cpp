#include "results/report/web/site.hpp"

#include <algorithm>

#include "results/report/views/run_document.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

void add_recent_results(Site& site) {
  site.latest = site.tonight;
  std::set<Series> asked;
  for (const JudgedResult& row : site.tonight.results) asked.insert(series_of(row.result));
  for (const MissingResult& one : site.tonight.missing) {
    asked.insert({one.case_id, key_of(one.driver, one.device)});
  }
  const Moment now = site.tonight.run.started;
  for (const Series& series : site.store.all_series()) {
    // A driver that did not load has results with no device, which say nothing once it does.
    if (asked.contains(series) || series.device.is_absent()) continue;
    for (store::RunResult& row : site.store.series_results(series, {.count = 1, .before = now})) {
      if (now - row.started > std::chrono::weeks(1)) continue;
      site.earlier_runs[row.result.key] = row.run;
      site.latest.results.push_back(judged(std::move(row.result), site.policy));
    }
  }
}

void write_portability_page(const Site& site) {
  WebPage page("Portability");
  const Document probes = probes_document(site.latest);
  page.add(features_document(site.latest));
  page.add_line({probes.parts().empty()
                     ? "No probes have run. `bench run --suite portability` runs them."
                     : "A probe fails only on what the specification requires. A finding is "
                       "behaviour that is allowed, but needs a workaround."});
  page.add(probes);
  page.write(site.folder / "portability.html");
}

void write_history_page(const Site& site) {
  WebPage page("History");
  page.add_line(
      {site.steps.empty()
           ? "No case has a lasting step in its time or its status."
           : "Lasting steps in time or status, newest first. Each case leads to its chart."});
  if (!site.steps.empty()) page.add_filter();
  page.add(html_of(steps_table(site, site.steps)));
  page.write(site.folder / "history.html");
}

}  // namespace

void write_site(store::Store& store, RunId run, const analysis::GateOptions& options,
                const std::filesystem::path& folder) {
  write_assets(folder);  // First, so that a bad folder is refused before the long work.
  Site site{.store = store,
            .policy = options.policy,
            .folder = folder,
            .tonight = summarise_run(store, run, options.policy),
            .gate = analysis::gate(store, run, options),
            .all_runs = store.runs()};
  for (const Run& each : site.all_runs) site.runs[each.id] = &each;
  store.ignore_runs_after(site.tonight.run.started);
  site.signatures = signatures::signature_groups(store, options.policy);
  for (const auto* list : {&site.gate.alarms, &site.gate.new_failures}) {
    for (const analysis::CaseComparison& one : *list)
      site.news.insert({one.case_id, key_of(one.driver, one.device)});
  }
  add_recent_results(site);
  write_matrix_page(site);
  write_signature_pages(site);
  write_family_pages(site);
  write_comparison_page(site);
  site.steps = write_case_pages(site);
  std::ranges::stable_sort(site.steps, std::greater{}, [&](const analysis::HistoryStep& step) {
    return site.run(step.first).started;
  });
  write_portability_page(site);
  write_history_page(site);
  write_index_page(site);
}

}  // namespace clbench::report
