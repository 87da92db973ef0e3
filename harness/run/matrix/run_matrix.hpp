#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "harness/run/matrix/options.hpp"
#include "harness/run/matrix/selection.hpp"

namespace clbench::matrix {

/// What the user asked of `bench run`.
struct RunArguments {
  Selection selection;
  std::string label;
  std::string host;
  Shard shard;
  bool resume = false;
  RunFlags flags;
};

struct StoredRun {
  RunId id{};
  bool lost_cases = false;       ///< it was resumed, and some that it had left to do are gone
  bool nothing_checked = false;  ///< all that ran is `unchecked`
  std::string nothing_ran;       ///< why it tested nothing; empty if it tested something
};

/// Lists the drivers, begins or resumes a run of the selected ones of `cases`, and stores each
/// result as it comes. Throws InputError, having created nothing, if nothing is selected.
StoredRun run_matrix(const RunArguments& arguments, const std::vector<Case>& cases,
                     const config::Settings& settings, const std::filesystem::path& database,
                     std::ostream& log, bool log_is_terminal);

}  // namespace clbench::matrix
