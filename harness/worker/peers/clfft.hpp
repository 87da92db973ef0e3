#pragma once

#include "harness/worker/peers/peers.hpp"

namespace clbench::worker {

/// Transforms a square in place, unscaled; the buffers are its real and imaginary parts. The sizes
/// are "n", "bits": 32 or 64, and "inverse": 0 or 1.
PeerStep prepare_clfft_2d(const LibraryCall& call, opencl::Session& session,
                          const cl::CommandQueue& queue, const std::vector<cl::Buffer>& buffers);

}  // namespace clbench::worker
