#pragma once

#include "results/analysis/side.hpp"

#include <vector>

namespace clbench::analysis {

/// What the last run like this one had, and this one was not even asked for.
struct Vanished {
  std::vector<SideEntry> on_lost_devices;  ///< with no rows
  std::vector<Series> cases;               ///< of devices that are still there
};

/// If `drivers_discovered`, a driver that is gone has vanished too; else the user took it out.
Vanished vanished_from(const store::Store& store, const Run& run, const Side& tonight,
                       bool drivers_discovered);

}  // namespace clbench::analysis
