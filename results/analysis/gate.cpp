#include "results/analysis/gate.hpp"

#include "results/analysis/averages.hpp"
#include "results/analysis/matches.hpp"
#include "results/analysis/past.hpp"
#include "results/analysis/times.hpp"
#include "results/analysis/vanished.hpp"
#include "results/names.hpp"
#include "results/signature/expectations.hpp"
#include "results/signature/signature.hpp"
#include "results/stats/spread.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clbench::analysis {
namespace {

/// An undecided slowdown is listed from this ratio. Separate runs often differ by less.
constexpr double notable_ratio = 1.25;

bool is_about_time(const CaseComparison& verdict) {
  return verdict.estimate || verdict.change == Change::incomparable;
}

bool is_within_jitter(const CaseComparison& verdict) {
  return std::abs(verdict.b->compared_ns().value_or(0) - verdict.a->compared_ns().value_or(0)) <
         stats::launch_jitter_ns;
}

/// Puts the verdict of the ratio to the baseline in place of that of the plain times.
void judge_by_ratio(CaseComparison& verdict, Past& past, const Policy& policy) {
  const std::string& name = past.pinned->baseline->driver.name;
  const auto& [estimate, speed, accepted, repeats] = *past.ratio;
  const bool rose = estimate.ratio > 1 + policy.threshold;
  // Where the ratio cannot decide, it can still agree with the plain times.
  if (rose && verdict.change == Change::slower &&
      (past.baseline_changed || speed != stats::Speed::slower))
    return;
  if (!verdict.a || (!is_about_time(verdict) && speed != stats::Speed::slower)) return;

  past.seen_before = repeats || (!estimate.bounded() && past.seen_before);
  verdict.reason = Reason::baseline;
  verdict.change = past.baseline_changed ? Change::incomparable : change_of(speed);
  verdict.paired = true;
  verdict.estimate = past.baseline_changed ? std::nullopt : std::optional(estimate);
  verdict.expected =
      verdict.change == Change::slower
          ? slowdown_expected(policy, {verdict.case_id, key_of(verdict.driver, verdict.device)},
                              estimate.ratio)
          : std::nullopt;
  verdict.b->level_ns.reset();
  verdict.a->level_ns = verdict.b->time_ns.value_or(0) / estimate.ratio;
  verdict.explanation =
      fmt::format("timed beside {}, and held to their ratio on earlier nights", name);
  if (past.baseline_changed) {
    verdict.a->level_ns.reset();
    verdict.explanation = fmt::format("its baseline {} has changed", name);
  } else if (speed != stats::Speed::same && is_within_jitter(verdict)) {
    verdict.change = Change::inconclusive;
    verdict.explanation = "a change of under 2 µs counts as noise";
  }
}

/// A baseline does not change, so its own times measure the host.
void judge_baseline(CaseComparison& verdict, Past& past) {
  past.step.reset();
  if (!verdict.estimate) return;
  verdict.change = Change::incomparable;
  verdict.reason = Reason::baseline;
  verdict.estimate.reset();
  verdict.expected.reset();
  verdict.explanation = "a pinned baseline: its times show only the host's speed";
}

/// The drivers that gave errors and had nothing checked; or all, if none had anything checked.
std::vector<std::string> untested_drivers(const Side& tonight) {
  std::set<std::string> all;
  std::set<std::string> erring;
  std::set<std::string> tested;
  for (const SideEntry& entry : tonight.entries) {
    all.insert(entry.driver);
    const Status status = entry.rows.empty() ? Status::not_run : entry.newest().status;
    if (status == Status::error) erring.insert(entry.driver);
    if (status == Status::pass || status == Status::differs || signatures::has_signature(status))
      tested.insert(entry.driver);
  }
  std::vector<std::string> untested;
  std::ranges::set_difference(tested.empty() ? all : erring, tested, std::back_inserter(untested));
  return untested;
}

/// Turns each series' verdict and past into the lists of a Gate.
class GateTally {
 public:
  GateTally(Gate& gate, const Run& run, const Baselines& baselines, const Policy& policy,
            double alpha)
      : gate_(gate), run_(run), baselines_(baselines), policy_(policy), alpha_(alpha) {}

  void add(const SideEntry& entry, CaseComparison& verdict, Past& past) {
    if (entry.ran() && is_timed(entry.newest())) add_times(verdict, past);
    if (past.pinned) add_ratio(entry.newest(), past, *past.pinned);
    add_recurrence(verdict, past.recurrence);
    if (past.flake_passed && verdict.change == Change::fixed) {
      verdict.flaky = true;
      verdict.explanation = "it passed this time, which does not show that it is mended";
      gate_.flaky.push_back(verdict);
    }
    verdict.known = is_regression(verdict.change) && past.seen_before;
    if (is_regression(verdict.change) && !verdict.expected && !verdict.known &&
        !verdict.unreported) {
      gate_.alarms.push_back(verdict);
    } else if (verdict.b && is_failure(verdict.b->status) && !verdict.expected) {
      if (!is_known(past.recurrence)) {
        gate_.new_failures.push_back(verdict);
      } else if (verdict.flaky) {
        gate_.flaky.push_back(verdict);
      } else {
        ++gate_.still_failing;
      }
    }
    if (verdict.b && verdict.b->status == Status::unchecked) {
      ++gate_.unchecked;
      if (past.recurrence != Recurrence::continuing) gate_.newly_unchecked.push_back(verdict);
    }
    if (past.step) gate_.steps.push_back(*past.step);
    if (past.unjudged_failure) {
      ++remarks_[fmt::format(
          "run {}, which no gate judged, had failures that this run lacks; `bench show {}` lists "
          "them",
          *past.unjudged_failure, *past.unjudged_failure)];
    }
    if (!entry.rows.empty() && !entry.newest().reported)
      gate_.unreported.insert(entry.newest().key);
  }

  void finish() {
    for (const auto& [remark, count] : remarks_) {
      gate_.comparison.warnings.push_back(
          fmt::format("{} ({} case{})", remark, count, count == 1 ? "" : "s"));
    }
    for (const auto& [driver, ratios] : visible_) {
      gate_.least_visible[driver] =
          ratios.empty() ? std::nullopt : std::optional(stats::median(ratios));
    }
  }

 private:
  static void add_recurrence(CaseComparison& verdict, Recurrence recurrence) {
    if (!verdict.b || !is_failure(verdict.b->status)) return;
    verdict.flaky = recurrence == Recurrence::flaky;
    if (recurrence == Recurrence::again) {
      verdict.explanation = "it had been mended, and is back: " + verdict.explanation;
    } else if (recurrence == Recurrence::persistent) {
      verdict.change = verdict.b->status == Status::differs ? Change::differs : Change::broke;
      verdict.explanation = "it was flaky, and now fails night after night: " + verdict.explanation;
    }
  }

  void add_ratio(const Result& result, const Past& past, const PinnedNight& night) {
    BaselineRatio found = ratio_to_baseline(result, night, policy_.threshold, alpha_);
    found.first = !past.ratio || past.baseline_changed;
    // Where tonight's rounds cannot tell, a large ratio counts if earlier nights had it too.
    const double ratio = found.estimate.ratio;
    found.slower =
        found.slower ||
        (ratio > std::max(notable_ratio, 1 + policy_.threshold) &&
         median_ns(result).value_or(0) * (1 - 1 / ratio) >= stats::launch_jitter_ns &&
         (found.first ? !found.estimate.bounded() : past.ratio->accepted > notable_ratio));
    if (found.first || found.slower) gate_.ratios.push_back(std::move(found));
  }

  void add_times(CaseComparison& verdict, Past& past) {
    const std::string baseline = baselines_.of(run_.id, verdict.driver);
    if (past.ratio) judge_by_ratio(verdict, past, policy_);
    if (baselines_.is_only_baseline(run_.id, verdict.driver)) {
      judge_baseline(verdict, past);
    } else if (baseline.empty()) {
      std::vector<double>& ratios = visible_[verdict.driver];
      if (verdict.estimate && verdict.estimate->bounded())
        ratios.push_back(
            std::max(verdict.estimate->ratio / verdict.estimate->low, 1 + policy_.threshold));
    } else if (!past.pinned) {
      ++remarks_[fmt::format(
          "{}'s baseline {} is missing or did not pass, so only large slowdowns can show",
          verdict.driver, baseline)];
    } else if (past.baseline_changed) {
      ++remarks_[fmt::format("{}'s baseline {} has changed, so its ratios start again tonight",
                             verdict.driver, baseline)];
    }
    const double notable =
        verdict.paired ? 1 + policy_.threshold : std::max(notable_ratio, 1 + policy_.threshold);
    if (verdict.change == Change::inconclusive && verdict.estimate &&
        verdict.estimate->ratio > notable && !past.step && !is_within_jitter(verdict))
      gate_.undecided.push_back(verdict);
  }

  Gate& gate_;
  const Run& run_;
  const Baselines& baselines_;
  const Policy& policy_;
  double alpha_;  ///< each timed result's share of the chance of a false alarm
  std::map<std::string, std::size_t> remarks_;
  std::map<std::string, std::vector<double>> visible_;
};

}  // namespace

Gate gate(const store::Store& store, RunId id, const GateOptions& options) {
  const Run run = store.run(id);
  const Baselines baselines(store);
  Side tonight = side_of_run(store, run);
  std::vector<Result> results;
  for (const SideEntry& entry : tonight.entries) {
    if (!entry.rows.empty()) results.push_back(entry.newest());
  }
  Vanished vanished = vanished_from(store, run, tonight, options.drivers_discovered);
  Gate found{.fixed = signatures::fixed_expectations(results, options.policy),
             .untested = untested_drivers(tonight),
             .vanished = std::move(vanished.cases)};
  // The failure may be in a case that has no result.
  std::erase_if(found.fixed, [&](const Expectation& entry) {
    return std::ranges::any_of(tonight.entries, [&](const SideEntry& one) {
      return one.rows.empty() && signatures::covers(entry, one.driver, one.case_id);
    });
  });
  for (const UnmetRequest& unmet : run.unmet_requests)
    found.unloaded_drivers[unmet.driver] = run.unusable_drivers.at(unmet.driver);
  const std::size_t requested = tonight.entries.size();
  std::ranges::move(vanished.on_lost_devices, std::back_inserter(tonight.entries));

  const auto may_alarm = [&](const Result& result) {
    return is_timed(result) && !baselines.is_only_baseline(id, result.target->driver.name);
  };
  const auto timed = static_cast<std::size_t>(std::ranges::count_if(results, may_alarm));
  const PastReader reader(store, run, options, baselines, timed);
  std::vector<Past> pasts;
  pasts.reserve(tonight.entries.size());  // the matches point into it
  std::vector<Match> matches;
  std::set<RunId> nights;
  for (const SideEntry& entry : tonight.entries) {
    const Past& past = pasts.emplace_back(reader.read(entry));
    matches.push_back({past.nights.ran() ? &past.nights : nullptr, &entry});
    for (const store::RunResult& night : past.nights.rows) nights.insert(night.run);
  }
  found.comparison = judge_matches(
      store, matches, summary_of(store, "recent runs", {nights.begin(), nights.end()}),
      summary_of(store, fmt::format("@{}", id), {id}), {.policy = options.policy});

  std::vector<CaseComparison>& cases = found.comparison.cases;
  GateTally tally(found, run, baselines, options.policy, stats::alpha_for(timed));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (i >= requested)
      cases[i].explanation = "the last such run had this device, and this run did not find it";
    tally.add(tonight.entries[i], cases[i], pasts[i]);
  }
  tally.finish();
  found.comparison.families = family_means(cases);
  std::ranges::stable_sort(cases, {}, &CaseComparison::change);
  std::ranges::stable_sort(found.alarms, {}, &CaseComparison::change);
  std::ranges::stable_sort(found.undecided, std::greater{},
                           [](const CaseComparison& one) { return one.estimate->ratio; });
  std::ranges::stable_sort(found.ratios, std::greater{},
                           [](const BaselineRatio& one) { return one.estimate.ratio; });
  return found;
}

}  // namespace clbench::analysis
