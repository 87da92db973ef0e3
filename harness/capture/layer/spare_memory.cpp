#include "harness/capture/layer/spare_memory.hpp"

#include <algorithm>

namespace clbench::layer {

std::vector<HostBlock> SpareMemory::take(const std::vector<std::size_t>& sizes) {
  std::vector<HostBlock> taken;
  taken.reserve(sizes.size());
  {
    const std::lock_guard lock(mutex_);
    for (const std::size_t bytes : sizes) {
      const auto spare = std::ranges::find_if(
          blocks_, [&](const HostBlock& block) { return block.memory && block.bytes == bytes; });
      taken.push_back({spare == blocks_.end() ? nullptr : std::move(spare->memory), bytes});
    }
    blocks_.clear();
  }
  for (HostBlock& block : taken) {
    if (!block.memory) block.memory = std::make_unique_for_overwrite<std::uint8_t[]>(block.bytes);
  }
  return taken;
}

void SpareMemory::keep(std::vector<HostBlock> blocks) {
  const std::lock_guard lock(mutex_);
  blocks_.swap(blocks);
}

}  // namespace clbench::layer
