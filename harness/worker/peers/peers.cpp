#include "harness/worker/peers/peers.hpp"

#include <map>

namespace clbench {

PeerStep prepare_peer(const LibraryCall& call, Session& session, const cl::CommandQueue& queue,
                      const std::vector<cl::Buffer>& buffers) {
  const std::map<std::string, decltype(&prepare_peer)> peers{};
  const auto peer = peers.find(call.function);
  if (peer == peers.end()) throw session.ending(Status::error, "no peer offers " + call.function);
  return peer->second(call, session, queue, buffers);
}

}  // namespace clbench
