#pragma once

#include <functional>
#include <vector>

#include "opencl/session.hpp"
#include "plans/plan.hpp"

namespace clbench::worker {

/// Enqueues a library's call once. It owns whatever the library made for it.
using PeerStep = std::function<void()>;

/// Gets a call ready; `buffers` are the call's own, in its order. The session outlives the step.
/// Throws CaseEnded: a `skip` if the library is not installed.
PeerStep prepare_peer(const LibraryCall& call, opencl::Session& session,
                      const cl::CommandQueue& queue, const std::vector<cl::Buffer>& buffers);

}  // namespace clbench::worker
