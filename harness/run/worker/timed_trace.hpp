#pragma once

#include <functional>

#include "harness/run/protocol/protocol.hpp"

namespace clbench::worker {

/// Replays the trace on the cl_device_id `device`, and returns where its time went. Throws
/// opencl::CaseEnded unless the replay reaches the trace's end.
protocol::Profiled time_trace(trace::Trace calls, const protocol::TraceTiming& timing, void* device,
                              const std::function<void(const Activity&)>& announce);

}  // namespace clbench::worker
