#pragma once

#include "harness/run/jobs/task.hpp"
#include "results/workaround.hpp"

namespace clbench::workaround {

struct Search {
  Recipe recipe;                            ///< a plan with its oracle, a probe or a command
  const drivers::Driver* driver = nullptr;  ///< listed
  int device = 0;
  drivers::ChildLimits limits;
  double failure_rate = 1;
};

/// Those under which the case passes, the quickest first. Nothing if it does not fail without one.
/// `report` is told of each try.
std::optional<std::vector<Workaround>> find_workarounds(
    jobs::RunContext& context, const Search& search,
    const std::function<void(const Workaround&, Status)>& report);

}  // namespace clbench::workaround
