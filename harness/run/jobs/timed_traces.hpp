#pragma once

#include <filesystem>

#include "harness/run/jobs/outcome.hpp"
#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {

/// Makes one attempt at a job of TimedTraces, which is one round. The first attempt begins with a
/// replay that is checked and not timed. A replay that does not reach its end has no time, and is a
/// `skip`: the case of the recording's calls judges whose fault that is.
Outcome run_timed_traces(RunContext& context, const Task& task);

/// Whether the events of the task's device time a few transfers truly. The task needs no job.
bool has_true_events(RunContext& context, const Task& task);

/// Returns the file in a job's `timeline_folder` for one of the program's processes on a device.
std::filesystem::path timeline_file(const std::filesystem::path& folder, const std::string& driver,
                                    int device, std::size_t process);

}  // namespace clbench::jobs
