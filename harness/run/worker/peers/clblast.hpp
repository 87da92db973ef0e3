#pragma once

#include "harness/run/worker/peers/peers.hpp"

namespace clbench::worker {

/// Multiplies the buffers a and b into c. The sizes are "m", "n", "k", and "bits": 32 or 64.
PeerStep prepare_clblast_gemm(const LibraryCall& call, opencl::Session& session,
                              const cl::CommandQueue& queue,
                              const std::vector<cl::Buffer>& buffers);

}  // namespace clbench::worker
