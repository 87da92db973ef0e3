// Recordings outlive the release that wrote them: fields may be added here, but none renamed.
#pragma once

#include "harness/capture/recording/recording.hpp"
#include "plans/packed_bytes.hpp"
#include "results/record_json.hpp"
#include "results/setup_finding_json.hpp"

namespace clbench::recording {

CLBENCH_JSON(RecordedDevice, platform, platform_version, driver_version, name, fp64)
CLBENCH_JSON(FailedCall, number, call, arguments, error, build_log, callback_text)
CLBENCH_JSON(KernelCount, launches, recorded, left_out)
CLBENCH_JSON(Summary, command, clbench_version, system, device, environment, failure, last_kernel,
             failed_call_count, failed_calls, callback_texts, kernels, setup_findings)

inline constexpr std::array<std::string_view, 3> launch_end_names{"finished", "failed",
                                                                  "unfinished"};

/// A launch's JSON names its long runs of bytes, which are added to `blobs` and taken from there.
/// A chunk that is not there is left with no frame.
Json launch_json(const RecordedLaunch& launch, Blobs& blobs);
RecordedLaunch launch_from(const Json& in, const Blobs& blobs);

/// Gives every chunk that lacks a frame the blob of its name.
void load_frames(RecordedLaunch& launch,
                 const std::function<std::shared_ptr<const std::string>(const std::string&)>& blob);

}  // namespace clbench::recording
