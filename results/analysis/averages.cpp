#include "results/analysis/averages.hpp"

#include <cmath>
#include <numbers>
#include <tuple>

#include "results/analysis/times.hpp"
#include "results/names.hpp"
#include "results/stats/paired.hpp"
#include "results/stats/spread.hpp"

namespace clbench::analysis {

std::vector<FamilyMean> family_means(const std::vector<CaseComparison>& cases) {
  std::map<std::pair<DeviceKey, std::string_view>, std::vector<const CaseComparison*>> groups;
  for (const CaseComparison& one : cases) {
    if (one.estimate)
      groups[{key_of(one.driver, one.device), family_of(one.case_id)}].push_back(&one);
  }
  std::vector<FamilyMean> means;
  for (const auto& [key, members] : groups) {
    double logs = 0;
    for (const CaseComparison* one : members) logs += std::log(one->estimate->ratio);
    const CaseComparison& first = *members.front();
    means.push_back({first.driver, first.device, std::string(family_of(first.case_id)),
                     members.size(), std::exp(logs / static_cast<double>(members.size()))});
  }
  return means;
}

std::vector<BuildTimes> build_times(const std::vector<Match>& matches,
                                    const CompareOptions& options) {
  struct Group {
    BuildTimes times;
    std::vector<double> log_ratios;
    bool one_run = true;
  };
  std::set<Reason> ignored = options.ignored;
  ignored.insert(Reason::clock);  // a build is always timed by the host
  std::map<DeviceKey, Group> groups;
  for (const auto& [a, b] : matches) {
    if (a == nullptr || !b->ran()) continue;
    const double a_ns = a->newest().build_ns.value_or(0);
    const double b_ns = b->newest().build_ns.value_or(0);
    if (a_ns <= 0 || b_ns <= 0 || a->newest().status != Status::pass ||
        b->newest().status != Status::pass ||
        !reasons_not_to_compare(a->newest(), b->newest(), ignored).empty()) {
      continue;
    }
    Group& group = groups.try_emplace(key_of(b->driver, b->device), Group{{b->driver, b->device}})
                       .first->second;
    group.times.a_ns += a_ns;
    group.times.b_ns += b_ns;
    group.log_ratios.push_back(std::log(b_ns / a_ns));
    group.one_run = group.one_run && a->rows.back().run == b->rows.back().run;
  }

  const double alpha = stats::alpha_for(groups.size());
  std::vector<BuildTimes> builds;
  for (const auto& [key, group] : groups) {
    BuildTimes& times = builds.emplace_back(group.times);
    times.cases = group.log_ratios.size();
    times.estimate = stats::paired_estimate(group.log_ratios, alpha);
    if (!group.one_run) {
      // A slow night slows every build alike, so the spread between cases cannot show it.
      const double drift =
          stats::normal_critical(alpha) * stats::assumed_run_spread * std::numbers::sqrt2;
      times.estimate = stats::Estimate::from_logs(
          std::log(times.estimate.ratio),
          std::hypot(std::log(times.estimate.high / times.estimate.ratio), drift));
    }
    times.change = change_of(stats::judge(times.estimate, options.policy.threshold));
  }
  return builds;
}

}  // namespace clbench::analysis
