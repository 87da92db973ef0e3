#include "harness/capture/layer/host_pointers.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "plans/build_options.hpp"
#include "plans/pointers.hpp"

namespace clbench::layer {
namespace {

/// Returns the start of each readable mapping of this process, by its end.
std::map<std::uint64_t, std::uint64_t> readable_mappings() {
  std::map<std::uint64_t, std::uint64_t> mappings;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    char dash = 0;
    char readable = 0;
    if (std::istringstream(line) >> std::hex >> start >> dash >> end >> readable && readable == 'r')
      mappings[end] = start;
  }
  return mappings;
}

}  // namespace

bool points_outside_plan(const LaunchPlan& launch, const Reading& inputs) {
  const Plan& plan = launch.plan;
  std::vector<Relocation> blocks;
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.svm_address) blocks.push_back({*buffer.svm_address, 0, buffer.bytes});
  }
  std::map<std::uint64_t, std::uint64_t> mappings;
  bool found = false;
  const auto examine = [&](std::size_t /*offset*/, std::uint64_t word) {
    // Heaps and stacks lie this high, and counts and offsets do not.
    constexpr int lowest_bit = 45;
    if (found || word >> lowest_bit == 0 ||
        std::ranges::any_of(blocks, [&](const Relocation& block) { return block.holds(word); }))
      return;
    if (mappings.empty()) mappings = readable_mappings();
    const auto mapping = mappings.upper_bound(word);
    found = mapping != mappings.end() && mapping->second <= word;
  };
  // Padding and unwritten memory often hold stale addresses, so they count only where the source
  // could load a pointer from them.
  for (const Argument& argument : std::get<Launch>(plan.steps.at(0)).arguments) {
    const auto* value = std::get_if<Value>(&argument);
    if (value != nullptr && (launch.loads_pointers || value->bytes.size() == sizeof(void*)))
      for_each_pointer(value->bytes, examine);
  }
  const bool has_svm = requested_c_version(plan.programs.at(0).options) >= 20;
  for (std::size_t i = 0; launch.loads_pointers && i < plan.buffers.size(); ++i) {
    if (plan.buffers[i].svm_address || (has_svm && !plan.buffers[i].image))
      for_each_pointer(inputs.memory(i), examine);
  }
  return found;
}

}  // namespace clbench::layer
