// The scheduler's use of the pool of warm workers, for cases that need the referee.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "harness/run/jobs/worker_pool.hpp"
#include "harness/run/matrix/cell.hpp"
#include "harness/run/matrix/progress.hpp"
#include "harness/run/matrix/schedule.hpp"

namespace clbench::matrix {

/// Referees at least one of the rows from `first` on, and returns them in order. It works on a few
/// at once, so that the drivers compile for one while Oclgrind simulates another.
std::vector<std::shared_ptr<const OpenCase>> referee_group(std::span<const ScheduledCase> rows,
                                                           std::size_t first, DevicePool& pool,
                                                           const std::filesystem::path& scratch,
                                                           Progress& progress);

/// Ends the workers in which the rows ran. Returns the rows again, for each lane on which one of
/// them may have done damage that showed only after it had passed.
std::vector<ScheduledCase> unconfirmed_rows(std::span<const ScheduledCase> rows,
                                            jobs::WorkerPool& pool, Progress& progress);

}  // namespace clbench::matrix
