#pragma once

#include "harness/investigate/reproduce/stored_bug.hpp"
#include "results/workaround.hpp"

#include <ostream>

namespace clbench::workaround {

struct FoundWorkarounds {
  DriverBuild driver;  ///< on which they were tried
  std::vector<Workaround> workarounds;
};

/// Throws InputError, with the reason, unless the example's recipe fails with no workaround.
void require_failure(const reproduce::Bug& bug, const Recipe& recipe,
                     const signatures::Example& example, jobs::Runner& runner);

/// Looks for workarounds on the driver of the example's name. Throws InputError, with the reason,
/// if the example does not fail there.
FoundWorkarounds search_stored_failure(const signatures::Example& example,
                                       const config::Settings& settings,
                                       std::optional<double> timeout, std::ostream& log);

}  // namespace clbench::workaround
