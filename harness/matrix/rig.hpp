#pragma once

#include <filesystem>
#include <optional>

#include "harness/drivers/worker_process.hpp"
#include "harness/matrix/kernel_caches.hpp"
#include "harness/matrix/progress.hpp"

namespace clbench {

struct RunOptions {
  ChildLimits limits;         ///< its memory is also what live workers must fit in together
  std::optional<int> rounds;  ///< exactly this many, whatever the budget and the verdict
  int usual_rounds = 10;      ///< for a driver on its own
  Seconds budget{10};         ///< for a case's rounds after its first, and a pair of drivers
  int retries = 3;
  int jobs = 1;
  double threshold = 0.05;
  std::filesystem::path dump;  ///< absolute; empty for none
};

/// What every case of a run works with. Any thread may use it.
struct Rig {
  Supervisor& supervisor;
  const Settings& settings;
  const RunOptions& options;
  KernelCaches& caches;
  Progress& progress;
};

}  // namespace clbench
