#include "harness/capture/recording/time_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "harness/capture/recording/cases.hpp"
#include "plans/trace/stream.hpp"
#include "results/profile_rounds.hpp"

namespace clbench::recording {
namespace {

TimedTraces with_processes(TimedTraces program, RecordingFile& recording) {
  std::vector<PackedPlan> processes;
  std::uint64_t left_out = 0;
  for (std::size_t index = 0; index < recording.trace_count(); ++index) {
    const trace::Trace calls = recording.trace(index);
    left_out += calls.calls_left_out;
    processes.push_back(packed(calls));
  }
  program.processes = std::make_shared<const std::vector<PackedPlan>>(std::move(processes));
  if (left_out > 0) {
    program.caveat = fmt::format(
        "only the program's start is timed, since its last {} calls did not fit in the recording",
        left_out);
  } else if (recording.summary().failure) {
    program.caveat = "the recorded program failed, so only its calls up to that are timed";
  }
  return program;
}

}  // namespace

Case time_case(const std::shared_ptr<RecordingFile>& recording, const std::filesystem::path& file,
               const std::vector<std::string>& suites, const TimedTraces& manner) {
  const std::optional<Failure> failure = recording->summary().failure;
  const auto open = [recording, manner]() -> Planner {
    return [program = with_processes(manner, *recording)](const DeviceFacts& device) -> Recipe {
      if (device.simulator) return Skip{"a simulator's times mean nothing"};
      return program;
    };
  };
  // What a program died in can take a GPU down.
  return {.id = id_of(file).append(manner.has_warm_cache ? warm_time_suffix : cold_time_suffix),
          .family = "recording",
          .parameters = {{"file", file.string()}},
          .suites = suites,
          .open = open,
          .dangerous =
              failure && (failure->status == Status::crash || failure->status == Status::timeout)};
}

double time_in_calls_ns(const trace::Trace& trace) {
  std::uint64_t total_ns = 0;
  std::uint64_t covered_until_ns = 0;
  for (const trace::Call& call : trace.calls) {
    const std::uint64_t end_ns = call.start_ns + call.duration_ns;
    if (call.prototype().action == trace::Action::host || end_ns <= covered_until_ns) continue;
    total_ns += end_ns - std::max(call.start_ns, covered_until_ns);
    covered_until_ns = end_ns;
  }
  return static_cast<double>(total_ns);
}

}  // namespace clbench::recording
