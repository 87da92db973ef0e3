#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>
#include "plans/plan.hpp"
#include "results/setup_finding.hpp"

namespace clbench::recording {

struct RecordedDevice {
  std::string platform;
  std::string platform_version;
  std::string driver_version;
  std::string name;
  bool fp64 = false;
};

enum class LaunchEnd {
  finished,
  failed,      ///< the call or the command gave an error
  unfinished,  ///< the program ended first
};

/// One launch of a kernel, or a build that did not succeed.
struct RecordedLaunch {
  std::uint64_t number = 0;  ///< from 1, among all the program's launches, or among its builds
  std::string kernel;        ///< empty for a build
  RecordedDevice device;
  Plan plan;                    ///< with no oracle
  std::vector<Snapshot> after;  ///< of each buffer; none if they could not be taken
  LaunchEnd end = LaunchEnd::unfinished;
};

struct FailedCall {
  std::uint64_t number = 0;  ///< from 1, among the calls that failed
  std::string call;
  std::vector<std::string> arguments;
  std::string error;
  std::string build_log;
  std::string callback_text;  ///< what the context's callback had been told since the last one
};

struct KernelCount {
  std::uint64_t launches = 0;
  std::uint64_t recorded = 0;
  std::map<std::string, std::uint64_t> left_out;  ///< by the reason
};

/// All of a recording but its launches.
struct Summary {
  std::vector<std::string> command;  ///< It is shown, and never run.
  std::string clbench_version;
  std::string system;
  RecordedDevice device;
  Properties environment;  ///< the drivers' variables
  std::optional<Failure> failure;
  std::string last_kernel;  ///< the kernel that was launched last
  std::uint64_t failed_call_count = 0;
  std::vector<FailedCall> failed_calls;  ///< the first and the last few
  std::vector<std::string> callback_texts;
  std::map<std::string, KernelCount> kernels;
  std::vector<setup::Finding> setup_findings;  ///< for a program that made no context

  /// Returns the counts of all the kernels together.
  KernelCount total() const;
};

/// Returns "12-fft" for a launch, or "build-3" for a build.
std::string launch_name(const RecordedLaunch& launch);

/// Throws InputError unless a worker can run the launch with no fault of its own.
void require_sound(const RecordedLaunch& launch);

inline constexpr std::uint64_t max_launch_bytes = std::uint64_t{8} << 30;
inline constexpr std::uint64_t max_launches = 100'000;

}  // namespace clbench::recording
