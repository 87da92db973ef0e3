#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/run/jobs/outcome.hpp"
#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {

/// Runs a fresh worker for each task, all alive together. Timed ones take their turns in random
/// order, and each is stopped outside its own, because drivers spin while they wait. The outcomes
/// are in the tasks' order.
std::vector<Outcome> run_in_turns(RunContext& context, std::span<const Task> tasks);

/// Whether workers for these tasks fit in the host's memory, and in each device's, all at once.
bool fit_together(std::span<const Task> tasks, std::uint64_t host_memory);

}  // namespace clbench::jobs
