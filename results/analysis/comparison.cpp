#include "results/analysis/comparison.hpp"

#include <algorithm>
#include <array>

namespace clbench::analysis {

std::string_view name_of(Change change) {
  constexpr std::array names = {"broke",
                                "fails_differently",
                                "missing",
                                "differs",
                                "slower",
                                "unchecked",
                                "finding_differs",
                                "fixed",
                                "faster",
                                "checked",
                                "still_failing",
                                "added",
                                "incomparable",
                                "inconclusive",
                                "same"};
  return names.at(static_cast<std::size_t>(change));
}

std::string_view name_of(Reason reason) {
  constexpr std::array names = {"status", "not_timed",   "paired",     "history",
                                "floor",  "few_rounds",  "host_speed", "host",
                                "device", "fingerprint", "clock",      "baseline"};
  return names.at(static_cast<std::size_t>(reason));
}

bool is_regression(Change change) { return change <= Change::slower; }

std::size_t SideComparison::count(Change change) const {
  return static_cast<std::size_t>(std::ranges::count(cases, change, &CaseComparison::change));
}

bool SideComparison::regressed() const {
  return std::ranges::any_of(cases, is_regression, &CaseComparison::change);
}

}  // namespace clbench::analysis
