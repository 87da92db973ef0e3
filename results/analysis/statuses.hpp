#pragma once

#include <set>
#include <string>

#include "results/analysis/matches.hpp"

namespace clbench::analysis {

/// The signatures of a result's failed attempts. One without any stands as its status's name.
std::set<std::string> signatures_in(const Result& result, const Policy& policy);

/// How a case ended, as far as comparing goes.
struct StatusAndSignatures {
  Status status = Status::not_run;
  std::set<std::string> signatures;  ///< empty unless it failed
};

StatusAndSignatures status_and_signatures(const Result& result, const Policy& policy);

/// What a change of status amounts to; `same` and `still_failing` for none. Neither is `not_run`.
Change status_change(const StatusAndSignatures& a, const StatusAndSignatures& b);

/// The entry that accepts this ratio of times for the series.
std::optional<Expectation> slowdown_expected(const Policy& policy, const Series& series,
                                             double ratio);

/// The verdict on a match from its statuses alone. Two passes are `same`, as `not_timed`.
CaseComparison judge_statuses(const Match& match, const Policy& policy);

}  // namespace clbench::analysis
