#include "results/analysis/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/analysis/matches.hpp"
#include "support/error.hpp"

namespace clbench::analysis {
namespace {

std::set<std::string> drivers_in(const Side& side) {
  std::set<std::string> drivers;
  for (const SideEntry& entry : side.entries) drivers.insert(entry.driver);
  return drivers;
}

/// Against one driver, a whole run stands for its driver of that name.
void narrow_to_driver(Side& side, const Side& other) {
  if (!side.every_driver || other.every_driver) return;
  std::erase_if(side.entries, [&](const SideEntry& entry) {
    return entry.driver != other.entries.front().driver;
  });
}

}  // namespace

SideComparison compare(const store::Store& store, const std::string& a, const std::string& b,
                       const CompareOptions& options) {
  Side first = find_side(store, a);
  Side second = find_side(store, b);
  narrow_to_driver(first, second);
  narrow_to_driver(second, first);
  if (first.every_driver || second.every_driver) {
    const std::set<std::string> names = drivers_in(first);
    if (std::ranges::none_of(
            second.entries, [&](const SideEntry& entry) { return names.contains(entry.driver); })) {
      throw InputError(fmt::format(
          "'{}' and '{}' have no driver in common; name one on each side, as DRIVER@RUN", a, b));
    }
  }

  const std::vector<Match> matches = match_sides(first, second);
  SideComparison comparison = judge_matches(store, matches, summary_of(store, a, first.runs),
                                            summary_of(store, b, second.runs), options);
  std::ranges::stable_sort(comparison.cases, {}, &CaseComparison::change);

  const auto matched =
      std::ranges::count_if(matches, [](const Match& match) { return match.a != nullptr; });
  if (const auto left = std::ranges::count_if(first.entries, &SideEntry::ran) - matched; left > 0) {
    comparison.warnings.push_back(fmt::format(
        "{} was not asked to run {} of the results of {}; they are left out", b, left, a));
  }
  return comparison;
}

}  // namespace clbench::analysis
