#include "workloads/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "workloads/families.hpp"

namespace clbench {
namespace {

std::optional<Skip> memory_shortfall(const Plan& plan, const DeviceFacts& device) {
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.bytes + 2 * guard_bytes > device.max_allocation) {
      return Skip{fmt::format("needs a buffer of {} MB; CL_DEVICE_MAX_MEM_ALLOC_SIZE is {} MB",
                              buffer.bytes >> 20, device.max_allocation >> 20)};
    }
  }
  if (device_bytes(plan) > device.global_memory) {
    return Skip{fmt::format("needs {} MB; CL_DEVICE_GLOBAL_MEM_SIZE is {} MB",
                            device_bytes(plan) >> 20, device.global_memory >> 20)};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Workload> all_workloads() {
#define CLBENCH_MAKE_FAMILY(name) name##_workload(),
  return {CLBENCH_FAMILIES(CLBENCH_MAKE_FAMILY)};
#undef CLBENCH_MAKE_FAMILY
}

std::vector<Case> built_in_cases() {
  std::vector<Case> cases;
  for (const Workload& workload : all_workloads()) {
    if (workload.built_in_cases == nullptr) continue;
    std::ranges::move(workload.built_in_cases(), std::back_inserter(cases));
  }
  return cases;
}

Recipe recipe_for(const Case& test, const DeviceFacts& device) {
  const auto workloads = all_workloads();
  const auto workload = std::ranges::find(workloads, test.workload, &Workload::name);
  if (workload == workloads.end()) throw InputError("no workload is called " + test.workload);
  Recipe recipe = workload->prepare(test.parameters, device);
  if (const auto* plan = std::get_if<Plan>(&recipe)) {
    if (auto skip = memory_shortfall(*plan, device)) return *skip;
  }
  return recipe;
}

std::uint64_t device_bytes(const Plan& plan) {
  std::uint64_t total = 0;
  for (const Buffer& buffer : plan.buffers) total += buffer.bytes + 2 * guard_bytes;
  return total;
}

}  // namespace clbench
