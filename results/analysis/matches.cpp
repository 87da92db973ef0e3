#include "results/analysis/matches.hpp"

#include <algorithm>

#include "results/analysis/averages.hpp"
#include "results/analysis/environment.hpp"
#include "results/analysis/statuses.hpp"
#include "results/analysis/times.hpp"

namespace clbench::analysis {
namespace {

constexpr int most_alike = 7;

int similarity(const Device& a, const Device& b) {
  return 4 * int{a.type == b.type} + 2 * int{a.hardware == b.hardware} + int{a.index == b.index};
}

bool both_timed(const Match& match) {
  return match.a != nullptr && match.b->ran() && match.a->newest().status == Status::pass &&
         is_timed(match.b->newest()) &&
         std::ranges::any_of(match.a->rows, is_timed, &store::RunResult::result);
}

}  // namespace

std::vector<Match> match_sides(const Side& a, const Side& b) {
  const bool by_name = a.every_driver || b.every_driver;
  const auto group_of = [&](const SideEntry& entry) {
    return std::pair<std::string_view, std::string_view>(
        entry.case_id, by_name ? std::string_view(entry.driver) : std::string_view());
  };
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const SideEntry*>> unmatched;
  for (const SideEntry& entry : a.entries) {
    if (entry.ran()) unmatched[group_of(entry)].push_back(&entry);
  }
  std::vector<Match> matches;
  matches.reserve(b.entries.size());
  for (const SideEntry& entry : b.entries) matches.push_back({.b = &entry});
  for (int wanted = most_alike; wanted >= 0; --wanted) {
    for (Match& match : matches) {
      if (match.a != nullptr) continue;
      std::vector<const SideEntry*>& candidates = unmatched[group_of(*match.b)];
      const auto found = std::ranges::find_if(candidates, [&](const SideEntry* candidate) {
        return similarity(candidate->device, match.b->device) == wanted;
      });
      if (found == candidates.end()) continue;
      match.a = *found;
      candidates.erase(found);
    }
  }
  return matches;
}

SideComparison judge_matches(const store::Store& store, const std::vector<Match>& matches,
                             SideSummary a, SideSummary b, const CompareOptions& options) {
  SideComparison comparison{
      .a = std::move(a), .b = std::move(b), .threshold = options.policy.threshold};
  const auto comparable = std::ranges::count_if(matches, [&](const Match& match) {
    return both_timed(match) &&
           !levels_like(match.a->rows, match.b->newest(), options.ignored).empty();
  });
  const TimeJudge times(store, options, static_cast<std::size_t>(comparable));
  std::size_t paired = 0;
  for (const Match& match : matches) {
    CaseComparison& verdict = comparison.cases.emplace_back(judge_statuses(match, options.policy));
    if (both_timed(match)) times.judge_times(match, verdict);
    if (verdict.paired) ++paired;
  }
  comparison.paired = paired > 0 && paired == static_cast<std::size_t>(comparable);
  comparison.families = family_means(comparison.cases);
  comparison.builds = build_times(matches, options);
  comparison.differences = side_differences(matches, comparison.a, comparison.b);
  comparison.warnings = run_warnings(comparison);
  return comparison;
}

SideSummary summary_of(const store::Store& store, std::string name,
                       const std::vector<RunId>& runs) {
  SideSummary summary{.name = std::move(name)};
  for (const RunId id : runs) summary.runs.emplace_back(store.run(id)).requests.clear();
  std::ranges::stable_sort(summary.runs, {}, &Run::started);
  return summary;
}

}  // namespace clbench::analysis
