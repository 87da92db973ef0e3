#include "harness/run/worker/peers/peers.hpp"

#include <map>

#include "harness/run/worker/peers/clblast.hpp"
#include "harness/run/worker/peers/clfft.hpp"

namespace clbench::worker {

PeerStep prepare_peer(const LibraryCall& call, opencl::Session& session,
                      const cl::CommandQueue& queue, const std::vector<cl::Buffer>& buffers) {
  const std::map<std::string, decltype(&prepare_peer)> peers{
#ifdef CLBENCH_HAS_CLBLAST
      {"clblast_gemm", prepare_clblast_gemm},
#endif
#ifdef CLBENCH_HAS_CLFFT
      {"clfft_2d", prepare_clfft_2d},
#endif
  };
  const auto peer = peers.find(call.function);
  if (peer == peers.end()) {
    throw session.ending(Status::skip,
                         "clbench was built without the library for " + call.function);
  }
  return peer->second(call, session, queue, buffers);
}

}  // namespace clbench::worker
