#pragma once

#include <ostream>

#include "harness/matrix/rig.hpp"
#include "harness/matrix/selection.hpp"

namespace clbench {

/// What the user asked of `bench run`.
struct RunOrder {
  Selection selection;
  std::string label;
  std::string host;
  Shard shard;
  bool resume = false;
  RunOptions options;
};

struct RunOutcome {
  RunId run{};
  bool had_device = false;  ///< if not, every result is `not_run`
};

/// Lists the drivers, begins or resumes a run in the database, and stores each case as it ends.
/// Throws InputError, having created nothing, if the order selects nothing.
RunOutcome carry_out(const RunOrder& order, const Settings& settings,
                     const std::filesystem::path& database, std::ostream& log,
                     bool log_is_terminal);

}  // namespace clbench
