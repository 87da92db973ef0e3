#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace clbench::layer {

struct HostBlock {
  std::unique_ptr<std::uint8_t[]> memory;
  std::size_t bytes = 0;
};

/// The blocks of the last reading. The next one is usually of the same buffers, and new pages cost
/// several times as much as the copy into them.
class SpareMemory {
 public:
  /// A block of each size, with any contents. The spare ones that do not fit are freed first.
  std::vector<HostBlock> take(const std::vector<std::size_t>& sizes);

  void keep(std::vector<HostBlock> blocks);

 private:
  std::mutex mutex_;
  std::vector<HostBlock> blocks_;
};

}  // namespace clbench::layer
