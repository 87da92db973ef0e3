#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "harness/capture/recording/file.hpp"
#include "plans/case.hpp"

namespace clbench::recording {

/// Returns the case that times all of the recording's calls, in the way that `manner` says. The
/// case fills in the processes and the caveat of that. The recording must have a trace.
Case time_case(const std::shared_ptr<RecordingFile>& recording, const std::filesystem::path& file,
               const std::vector<std::string>& suites, const TimedTraces& manner);

/// Returns how long the recorded process was inside at least one call of OpenCL.
double time_in_calls_ns(const trace::Trace& trace);

}  // namespace clbench::recording
