#pragma once

#include <functional>

#include "plans/case.hpp"
#include "workloads/probes/api/api_probes.hpp"

namespace clbench::workloads {

/// Calls of the host's, ready to be timed. Both functions throw CaseEnded.
struct TimedCalls {
  /// Makes the calls, and no others: a slowdown elsewhere must not show here.
  std::function<void()> pass;
  /// Checks what the passes since the last check have done.
  std::function<void()> check;
};

/// `open` loads the driver. It is called before this returns, unless that is what is timed.
TimedCalls timed_calls(const ApiProbe& probe, const std::function<ProbeContext()>& open);

namespace probes {

// Each is given its case's count of calls, or of bytes.
TimedCalls launches(const ProbeContext& probe, std::size_t count);
TimedCalls argument_settings(const ProbeContext& probe, std::size_t count);
TimedCalls binary_loading(const ProbeContext& probe, std::size_t count);

TimedCalls buffer_creations(const ProbeContext& probe, std::size_t count);
TimedCalls queue_creations(const ProbeContext& probe, std::size_t count);
TimedCalls context_creations(const ProbeContext& probe, std::size_t count);
TimedCalls event_chain(const ProbeContext& probe, std::size_t count);
TimedCalls event_callbacks(const ProbeContext& probe, std::size_t count);

/// Pinned memory is what the driver allocates for CL_MEM_ALLOC_HOST_PTR.
enum class HostMemory { pageable, pinned };
TimedCalls reads(const ProbeContext& probe, std::size_t bytes, HostMemory memory);
TimedCalls writes(const ProbeContext& probe, std::size_t bytes, HostMemory memory);
TimedCalls mappings(const ProbeContext& probe, std::size_t bytes, HostMemory memory);
TimedCalls copies(const ProbeContext& probe, std::size_t bytes);
TimedCalls fills(const ProbeContext& probe, std::size_t bytes);

/// Ends the case as `wrong` unless they are equal.
void require_equal(opencl::Session& session, const char* what, std::size_t got,
                   std::size_t expected);

/// Ends the case unless a word that is written to the buffer through the queue comes back.
void require_round_trip(opencl::Session& session, const cl::CommandQueue& queue,
                        const cl::Buffer& buffer);

}  // namespace probes
}  // namespace clbench::workloads
