#pragma once

#include "harness/investigate/reproduce/bug.hpp"
#include "harness/investigate/workaround/changed_runner.hpp"
#include "results/workaround.hpp"

#include <cstdint>
#include <ostream>

namespace clbench::workaround {

/// Returns the changes that are worth trying for this recipe on a driver.
std::vector<Workaround> changes_for(const Recipe& recipe, const DriverBuild& driver);

/// Returns whether the recipe passes under the change, and notes in that how often it did. The try
/// gets a line in `log`.
bool cures(ChangedRunner& runner, const reproduce::Bug& bug, const Recipe& recipe,
           Workaround& change, std::ostream& log);

/// Returns up to `most` changes under which the recipe passes, the quickest first. The recipe is
/// known to fail without one. Each try gets a line in `log`.
std::vector<Workaround> find_workarounds(const reproduce::Bug& bug, const Recipe& recipe,
                                         jobs::Runner& runner, std::ostream& log,
                                         std::size_t most = SIZE_MAX);

/// Lowers the runner's timeout if the bug is a hang, since each change that is no cure costs one.
void shorten_hangs(const reproduce::Bug& bug, jobs::Runner& runner);

}  // namespace clbench::workaround
