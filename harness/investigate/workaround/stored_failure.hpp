#pragma once

#include "harness/investigate/reproduce/stored_bug.hpp"
#include "results/workaround.hpp"

#include <ostream>

namespace clbench::workaround {

struct FoundWorkarounds {
  DriverBuild driver;  ///< on which they were tried
  std::vector<Workaround> workarounds;
};

/// Looks for workarounds on the driver of the example's name. Throws InputError, with the reason,
/// if the example does not fail there.
FoundWorkarounds search_stored_failure(const signatures::Example& example,
                                       const config::Settings& settings,
                                       std::optional<double> timeout, std::ostream& log);

}  // namespace clbench::workaround
