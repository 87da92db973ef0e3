#include "harness/worker/peers/peers.hpp"

#include <map>

#include "harness/worker/peers/clblast.hpp"

namespace clbench {

PeerStep prepare_peer(const LibraryCall& call, Session& session, const cl::CommandQueue& queue,
                      const std::vector<cl::Buffer>& buffers) {
  const std::map<std::string, decltype(&prepare_peer)> peers{
#ifdef CLBENCH_HAS_CLBLAST
      {"clblast_gemm", prepare_clblast_gemm},
#endif
  };
  const auto peer = peers.find(call.function);
  if (peer == peers.end()) {
    throw session.ending(Status::skip,
                         "clbench was built without the library for " + call.function);
  }
  return peer->second(call, session, queue, buffers);
}

}  // namespace clbench
