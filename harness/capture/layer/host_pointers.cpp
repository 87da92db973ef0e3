#include "harness/capture/layer/host_pointers.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

#include "plans/build_options.hpp"
#include "plans/pointers.hpp"

namespace clbench::layer {
namespace {

/// Tells the addresses of this process's memory from other words.
class AddressSpace {
 public:
  bool holds(std::uint64_t word) {
    // Heaps and stacks lie this high, and counts and offsets do not.
    constexpr int lowest_bit = 45;
    if (word >> lowest_bit == 0) return false;
    if (starts_.empty()) read_mappings();
    const auto mapping = starts_.upper_bound(word);
    return mapping != starts_.end() && mapping->second <= word;
  }

 private:
  void read_mappings() {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
      std::uint64_t start = 0;
      std::uint64_t end = 0;
      char dash = 0;
      char readable = 0;
      if (std::istringstream(line) >> std::hex >> start >> dash >> end >> readable &&
          readable == 'r')
        starts_[end] = start;
    }
  }

  std::map<std::uint64_t, std::uint64_t> starts_;  ///< of each readable mapping, by its end
};

}  // namespace

bool points_outside_plan(const LaunchPlan& launch, const Reading& inputs) {
  const Plan& plan = launch.plan;
  std::vector<Relocation> blocks;
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.svm_address) blocks.push_back({*buffer.svm_address, 0, buffer.bytes});
  }
  AddressSpace addresses;
  bool found = false;
  const auto examine = [&](std::size_t /*offset*/, std::uint64_t word) {
    found = found || (std::ranges::none_of(
                          blocks, [&](const Relocation& block) { return block.holds(word); }) &&
                      addresses.holds(word));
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

void spoil_stale_addresses(std::span<std::uint8_t> memory) {
  // The C library takes larger blocks fresh from the system, and reading those would take long.
  constexpr std::size_t most_bytes = 32 << 20;
  if (memory.size() > most_bytes) return;
  AddressSpace addresses;
  for_each_pointer(memory, [&](std::size_t offset, std::uint64_t word) {
    if (!addresses.holds(word)) return;
    // It stays junk, so that a program which reads it still goes wrong.
    word |= std::uint64_t{0x5b} << 56;
    std::memcpy(&memory[offset], &word, sizeof word);
  });
}

}  // namespace clbench::layer
