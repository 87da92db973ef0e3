#include "workloads/plan.hpp"

namespace clbench {

BufferId Plan::add(Buffer buffer) {
  buffers.push_back(std::move(buffer));
  return BufferId{buffers.size() - 1};
}

const Buffer& Plan::buffer(BufferId id) const { return buffers.at(static_cast<std::size_t>(id)); }

}  // namespace clbench
