#include "results/report/verdicts/json.hpp"

#include <algorithm>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/estimate_json.hpp"
#include "results/report/views/json_fields.hpp"

namespace clbench::report {
namespace {

Json run_brief(const Run& run) {
  return {{"run", run.id},
          {"label", run.label},
          {"started", iso_moment(run.started)},
          {"excluded", run.excluded}};
}

Json side_json(const analysis::SideSummary& side) {
  return {{"name", side.name}, {"runs", array_of(side.runs, run_brief)}};
}

Json outcome_json(const std::optional<analysis::SideResult>& outcome) {
  if (!outcome) return nullptr;
  Json json;
  json["run"] = outcome->run;
  json["status"] = name_of(outcome->status);
  json["detail"] = outcome->detail;
  json["signature"] = or_null(outcome->signature);
  json["time_ns"] = outcome->time_ns;
  json["level_ns"] = outcome->level_ns;
  json["build_ns"] = outcome->build_ns;
  return json;
}

Json case_json(const analysis::CaseComparison& one) {
  Json json = device_fields(one.driver, one.device);
  json["case"] = one.case_id;
  json["change"] = name_of(one.change);
  json["reason"] = name_of(one.reason);
  json["explanation"] = one.explanation;
  json["paired"] = one.paired;
  json["a"] = outcome_json(one.a);
  json["b"] = outcome_json(one.b);
  json["expected"] = one.expected.has_value();
  json["expectation"] = one.expected ? expectation_fields(*one.expected) : Json();
  json["flaky"] = one.flaky;
  add_estimate(json, one.estimate);
  return json;
}

Json baseline_ratio_json(const analysis::BaselineRatio& one) {
  Json json = device_fields(one.driver, one.device);
  json.update({{"case", one.case_id},
               {"baseline", one.baseline},
               {"slower", one.slower},
               {"first", one.first}});
  add_estimate(json, one.estimate);
  return json;
}

Json family_json(const analysis::FamilyMean& mean) {
  Json json = device_fields(mean.driver, mean.device);
  json.update({{"family", mean.family}, {"case_count", mean.cases}, {"ratio", mean.ratio}});
  return json;
}

Json builds_json(const analysis::BuildTimes& times) {
  Json json = device_fields(times.driver, times.device);
  json.update({{"change", name_of(times.change)},
               {"case_count", times.cases},
               {"a_ns", times.a_ns},
               {"b_ns", times.b_ns}});
  add_estimate(json, times.estimate);
  return json;
}

Json difference_json(const analysis::Difference& one) {
  return {{"driver", one.driver}, {"what", one.what}, {"a", one.a}, {"b", one.b}};
}

Json steps_json(const std::vector<analysis::HistoryStep>& steps, std::span<const Run> runs) {
  return array_of(steps, [&](const analysis::HistoryStep& step) {
    const Run& first = *std::ranges::find(runs, step.first, &Run::id);
    const auto if_timed = [&](double value) { return step.before_ns > 0 ? Json(value) : Json(); };
    Json json = device_fields(step.driver, step.device);
    json.update({{"case", step.case_id},
                 {"change", name_of(step.change)},
                 {"run", step.first},
                 {"label", first.label},
                 {"started", iso_moment(first.started)},
                 {"last_run_before", step.last_before},
                 {"confirmed_in_run", step.confirmed},
                 {"status_before", name_of(step.status_before)},
                 {"status_after", name_of(step.status_after)},
                 {"before_ns", if_timed(step.before_ns)},
                 {"after_ns", if_timed(step.after_ns)},
                 {"ratio", if_timed(step.after_ns / step.before_ns)},
                 {"yardstick_ratio", if_timed(step.yardstick_ratio)},
                 {"baseline", or_null(step.baseline)},
                 {"causes", array_of(step.causes, difference_json)}});
    return json;
  });
}

Json comparison_fields(const analysis::SideComparison& comparison) {
  Json json = {{"a", side_json(comparison.a)},        {"b", side_json(comparison.b)},
               {"paired", comparison.paired},         {"threshold", 100 * comparison.threshold},
               {"regressed", comparison.regressed()}, {"warnings", comparison.warnings}};
  json["cases"] = array_of(comparison.cases, case_json);
  json["families"] = array_of(comparison.families, family_json);
  json["build_times"] = array_of(comparison.builds, builds_json);
  json["differences"] = array_of(comparison.differences, difference_json);
  return json;
}

}  // namespace

std::string comparison_json(const analysis::SideComparison& comparison) {
  return printed_json(comparison_fields(comparison));
}

std::string history_json(const analysis::History& history) {
  return printed_json({{"runs", array_of(history.runs, run_brief)},
                       {"series_count", history.series},
                       {"steps", steps_json(history.steps, history.runs)}});
}

std::string gate_json(const analysis::Gate& gate, std::span<const Run> runs) {
  return printed_json(
      {{"passed", gate.passed()},
       {"alarms", array_of(gate.alarms, case_json)},
       {"untested", gate.untested},
       {"new_failures", array_of(gate.new_failures, case_json)},
       {"undecided", array_of(gate.undecided, case_json)},
       {"newly_unchecked", array_of(gate.newly_unchecked, case_json)},
       {"flaky", array_of(gate.flaky, case_json)},
       {"baseline_ratios", array_of(gate.ratios, baseline_ratio_json)},
       {"unloaded_drivers", gate.unloaded_drivers},
       {"vanished",
        array_of(gate.vanished,
                 [](const Series& series) {
                   return Json{{"case", series.case_id}, {"driver", series.device.driver}};
                 })},
       {"steps", steps_json(gate.steps, runs)},
       {"fixed", array_of(gate.fixed, expectation_fields)},
       {"comparison", comparison_fields(gate.comparison)}});
}

}  // namespace clbench::report
