#pragma once

#include <optional>
#include <span>

#include "harness/capture/recording/file.hpp"
#include "plans/case.hpp"

namespace clbench::recording {

/// Returns "calls" for the first process's trace, and "calls-2" for the second's.
std::string trace_name(std::size_t index);

/// Returns a case for each trace of the recording. `id` is what the ids of its cases start with.
std::vector<Case> calls_cases(const std::shared_ptr<RecordingFile>& recording,
                              const std::string& id, const std::filesystem::path& file,
                              const std::vector<std::string>& suites);

/// Whether a replay accounts for the way in which the recorded program failed.
struct Explanation {
  std::optional<bool> explained;  ///< empty if the program did not fail
  std::string words;              ///< a sentence that says so, unless it did not fail
};

Explanation explanation_of(const Summary& summary, std::span<const Result> results);

/// Returns a run's JSON with the fields `explained` and `explanation`.
std::string with_explanation(const std::string& run_json, const Explanation& explanation);

}  // namespace clbench::recording
