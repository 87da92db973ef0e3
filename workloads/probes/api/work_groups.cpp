#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/probes.hpp"

namespace clbench::workloads::probes {
namespace {

/// Each item learns, through memory and a barrier, the number of the one opposite to it.
constexpr const char* mirror_source = R"(
kernel void mirror(global uint* out) {
  const uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
  const uint me = get_local_id(0) + get_local_id(1) + get_local_id(2);
  out[items + me] = me + 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[me] = out[2 * items - 1 - me];
})";

}  // namespace

std::string work_groups(const ProbeContext& probe) {
  opencl::Session& session = probe.session;
  const Fixture fixture(probe);
  const cl::CommandQueue queue = fixture.queue(probe.device);
  const cl::Program program = fixture.build(mirror_source);
  const std::size_t device_limit = probe.facts.max_work_group_size;
  std::size_t limit = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const cl::Buffer out = fixture.buffer(2 * device_limit);
    const cl::Kernel kernel = fixture.kernel(program, "mirror", out);
    session.call("clGetKernelWorkGroupInfo", [&] {
      return kernel.getWorkGroupInfo(probe.device, CL_KERNEL_WORK_GROUP_SIZE, &limit);
    });
    const std::size_t items =
        std::min({limit, device_limit, probe.facts.max_work_item_sizes.at(axis)});
    std::array<std::size_t, 3> sizes{1, 1, 1};
    sizes.at(axis) = items;
    const cl::NDRange group(sizes[0], sizes[1], sizes[2]);
    try {
      fixture.run(queue, kernel, group, group);
      const std::vector<cl_uint> got = fixture.read(queue, out, items);
      for (std::size_t item = 0; item < items; ++item) {
        if (got[item] == items - item) continue;
        throw session.ending(Status::wrong, fmt::format("item {} read {} after the barrier, not {}",
                                                        item, got[item], items - item));
      }
    } catch (opencl::CaseEnded& ended) {
      ended.failure.detail +=
          fmt::format(", in an advertised group of {}x{}x{}", sizes[0], sizes[1], sizes[2]);
      throw;
    }
  }
  if (limit == 1) {
    return "a kernel with a barrier gets work-groups of one item only; give reductions, sorts and "
           "FFTs a path that shares nothing between items";
  }
  if (limit >= device_limit) return {};
  return fmt::format(
      "the device advertises work-groups of {} items, and a small kernel gets {}; size groups by "
      "CL_KERNEL_WORK_GROUP_SIZE",
      device_limit, limit);
}

}  // namespace clbench::workloads::probes
