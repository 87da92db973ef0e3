#pragma once

// Who is blamed when a case fails in a shared process, and then passes alone. All of this is pure.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "results/failure.hpp"

namespace clbench::matrix {

/// Whether other processes, by taking the host's time or memory, could cause the failure of a job
/// that has a process of its own.
bool may_come_from_load(const Failure& failure);

/// Whether the process was ended at the memory limit.
bool is_memory_overrun(const Failure& failure);

/// Returns whether a failure must fail the run although its case then passed alone. It need not if
/// sharing could have caused it, by using up time or memory, or if it came at the process's exit.
/// `jobs` is the number of processes that ran at once.
bool counts_despite_passing_alone(const Failure& failure, int jobs);

/// Runs these cases of a batch, by their positions, in a new process, and then the case that
/// failed. It returns whether that case failed in the same way again.
using FailsAfter = std::function<bool(std::span<const std::size_t> positions)>;

/// Returns the position of the one earlier case that is shown to make the case at position `failed`
/// fail. It returns nothing if the failure comes and goes, or needs no particular earlier case.
std::optional<std::size_t> causing_case(std::size_t failed, const FailsAfter& fails_after);

/// Returns the failure of the case `victim` as it is laid on the earlier case that causes it.
Failure as_caused_failure(Failure failure, const std::string& victim);

}  // namespace clbench::matrix
