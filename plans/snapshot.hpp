#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>
#include "support/bytes.hpp"

namespace clbench {

inline constexpr std::size_t chunk_bytes = 1 << 20;

/// Up to `chunk_bytes` of memory, compressed. Copies share it.
struct Chunk {
  std::string digest;                        ///< of the memory, not of the frame
  std::shared_ptr<const std::string> frame;  ///< null while it is kept elsewhere

  bool operator==(const Chunk& other) const { return digest == other.digest; }
};

/// What some memory held. It is small and cheap to copy and compare, however large that was.
struct Snapshot {
  std::size_t bytes = 0;
  std::vector<Chunk> chunks;

  bool operator==(const Snapshot&) const = default;
};

Chunk chunk_of(std::span<const std::uint8_t> memory);

/// A chunk whose digest `is_kept` elsewhere is not compressed, and has no frame.
Snapshot snapshot_of(std::span<const std::uint8_t> memory,
                     const std::function<bool(const std::string&)>& is_kept = {});

/// The memory of one chunk, or of them all. Throws InputError if that is damaged.
Bytes memory_of(const Snapshot& snapshot, std::size_t chunk);
Bytes memory_of(const Snapshot& snapshot);

}  // namespace clbench
