#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace clbench {

/// Where a block of SVM is taken to be, and where it is to be taken to be.
struct Relocation {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  std::size_t bytes = 0;

  /// A pointer may stand just past the end.
  bool holds(std::uint64_t pointer) const { return from != 0 && pointer - from <= bytes; }
};

/// Calls `visit(offset, word)` for each aligned word that could be a pointer.
template <class Visit>
void for_each_pointer(std::span<const std::uint8_t> memory, Visit visit) {
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= memory.size();
       at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &memory[at], sizeof word);
    if (word >> 16 != 0 && word >> 56 == 0) visit(at, word);
  }
}

/// Moves each pointer into one of the blocks. Returns whether there was any.
inline bool relocate(std::span<std::uint8_t> memory, std::span<const Relocation> blocks) {
  bool found = false;
  for_each_pointer(memory, [&](std::size_t at, std::uint64_t word) {
    const Relocation* home = nullptr;
    // One block's end may be the next one's start.
    for (const Relocation& block : blocks) {
      if (block.holds(word) && (home == nullptr || block.from > home->from)) home = &block;
    }
    if (home == nullptr) return;
    word += home->to - home->from;
    std::memcpy(&memory[at], &word, sizeof word);
    found = true;
  });
  return found;
}

}  // namespace clbench
