#include "results/report/web/site.hpp"

#include <algorithm>

#include "results/report/verdicts/gate.hpp"
#include "results/report/views/portability.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

Series series_in(const auto& row) { return {row.case_id, key_of(row.driver, row.device)}; }

void add_gate_notes(Site& site) {
  const analysis::Gate& gate = site.gate;
  std::set<Series> answered;
  for (const JudgedResult& row : site.tonight.results) answered.insert(series_of(row.result));
  for (const analysis::CaseComparison& one : gate.comparison.cases) {
    site.notes[series_in(one)].verdict = &one;
    if (!answered.contains(series_in(one))) site.missing.push_back(&one);
  }
  for (const auto& one : gate.alarms) site.notes[series_in(one)].is_new = true;
  for (const auto& one : gate.new_failures) site.notes[series_in(one)].is_new = true;
  for (const auto& one : gate.steps) site.notes[series_in(one)].is_new = true;
  for (const auto& one : gate.undecided) site.notes[series_in(one)].undecided = true;
  for (const analysis::BaselineRatio& one : gate.ratios) {
    if (one.slower) site.notes[series_in(one)].slower_than_baseline = one;
  }
}

void add_recent_results(Site& site) {
  site.latest = site.tonight;
  const analysis::Baselines baselines(site.store);
  const Moment now = site.tonight.run.started;
  const std::vector<Series> all = site.store.all_series();
  for (const Series& series : all) {
    // An older result does not stand in for a driver that was asked for the case and did not load.
    if (site.notes.contains(series) ||
        site.notes.contains({series.case_id, {.driver = series.device.driver}}))
      continue;
    for (store::RunResult& row : site.store.series_results(series, {.count = 1, .before = now})) {
      if (now - row.started > std::chrono::weeks(1)) continue;
      if (const auto night = baselines.night_of(row)) {
        const analysis::BaselineRatio ratio = analysis::ratio_to_baseline(
            row.result, *night, site.policy.threshold, stats::alpha_for(all.size()));
        if (ratio.slower) site.notes[series].slower_than_baseline = ratio;
      }
      site.earlier_runs[row.result.key] = row.run;
      site.latest.results.push_back(judged(std::move(row.result), site.policy));
    }
  }
}

void write_portability_page(const Site& site) {
  WebPage page("Portability");
  const OriginNote origin = [&](const Result& result) { return earlier_run_mark(site, result); };
  const Document findings = family_tables(site.latest, FamilyLayout::findings, origin);
  page.add_line(origin_line(site));
  page.add(unloaded_drivers_document(site.gate));
  page.add(family_tables(site.latest, FamilyLayout::support, origin));
  page.add(findings);
  page.add_line({findings.parts().empty()
                     ? "No probe has a result. `bench run --suite portability` runs them."
                     : "A probe fails only on what the specification requires. A finding is "
                       "behaviour that is allowed, but needs a workaround."});
  page.write(site.folder, "portability.html");
}

void write_history_page(const Site& site) {
  WebPage page("History");
  page.add_line(
      {site.steps.empty()
           ? "No case has a lasting step in its time or its status."
           : "Lasting steps in time or status, newest first. Each case leads to its chart."});
  if (!site.steps.empty()) page.add_filter();
  page.add(html_of(steps_table(site, site.steps)));
  page.write(site.folder, "history.html");
}

}  // namespace

RunId Site::run_of(const Result& result) const {
  const auto earlier = earlier_runs.find(result.key);
  return earlier == earlier_runs.end() ? tonight.run.id : earlier->second;
}

GateNotes Site::notes_on(const Result& result) const {
  const auto found = notes.find(series_of(result));
  return found == notes.end() ? GateNotes{} : found->second;
}

void write_site(store::Store& store, RunId run, const analysis::GateOptions& options,
                const CommandContext& commands, OutputFolder& folder) {
  Site site{.store = store,
            .policy = options.policy,
            .commands = commands,
            .folder = folder,
            .tonight = summarise_run(store, run, options.policy),
            .gate = analysis::gate(store, run, options),
            .all_runs = store.runs()};
  for (const Run& each : site.all_runs) site.runs[each.id] = &each;
  store.ignore_runs_after(site.tonight.run.started);
  site.signatures = signatures::signature_groups(store, options.policy);
  // The pages count those cases as missing, with the gate.
  std::erase_if(site.tonight.results,
                [](const JudgedResult& row) { return store::is_of_unmet_request(row.result); });
  add_gate_notes(site);
  add_recent_results(site);
  write_assets(folder);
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
  // A page that is left from an earlier report would pass for one of this.
  folder.remove_outdated();
}

}  // namespace clbench::report
