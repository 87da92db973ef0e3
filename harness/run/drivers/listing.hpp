#pragma once

#include <vector>

#include "harness/run/drivers/worker_process.hpp"

namespace clbench::drivers {

/// Loads each driver in a child of its own, all at once, and fills in its devices or its problem.
/// A bare library that is absent, or is an earlier driver again, is left out.
std::vector<Driver> listed_drivers(supervisor::Supervisor& supervisor, std::vector<Driver> drivers,
                                   const ChildLimits& limits);

}  // namespace clbench::drivers
