#pragma once

#include <deque>
#include <vector>

#include "harness/run/matrix/lane.hpp"
#include "results/run.hpp"

namespace clbench::matrix {

/// A case and the lanes that are to run it.
struct ScheduledCase {
  const Case* test = nullptr;
  std::vector<Lane*> lanes;
};

/// What one `bench run` has left to do. It points into the drivers and the cases that made it.
struct Schedule {
  std::deque<Lane> lanes;
  std::vector<ScheduledCase> rows;
  std::vector<std::string> lost;  ///< the ids that were requested, and that no case has
};

/// The run's requests that fall to its shard, less those that `done` answers.
Schedule schedule_for(const Run& run, const std::vector<drivers::Driver>& drivers,
                      const std::vector<Case>& cases, const std::vector<Result>& done);

}  // namespace clbench::matrix
