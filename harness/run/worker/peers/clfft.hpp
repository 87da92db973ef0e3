#pragma once

#include "harness/run/worker/peers/peers.hpp"

namespace clbench::worker {

/// Transforms a square, unscaled. The buffers are the real and imaginary parts of the input, then
/// of the output; a plan of release 1.0.0 has only the first two, and transforms in place. The
/// sizes are "n", "bits": 32 or 64, and "inverse": 0 or 1.
PeerStep prepare_clfft_2d(const LibraryCall& call, opencl::Session& session,
                          const cl::CommandQueue& queue, const std::vector<cl::Buffer>& buffers);

}  // namespace clbench::worker
