#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>
#include "harness/judge/oclgrind/undefined_values.hpp"

namespace clbench::simulator {

/// One access to global or local memory.
struct MemoryAccess {
  const oclgrind::Memory& memory;
  std::size_t address;
  std::size_t bytes;
  const WorkItem* item;  ///< It is null for an asynchronous copy.
  const llvm::Instruction* instruction;
  bool is_atomic = false;
  bool is_shared_by_restrict =
      false;  ///< Two arguments point into the buffer, and one is `restrict`.
};

/// Finds data races, and aliasing that C99 forbids. Oclgrind's own detector takes a hundred bytes
/// for each byte of every buffer, touched or not, and does not say whether a stronger fence would
/// have ordered the accesses.
class RaceDetector {
 public:
  /// With `reads_are_stale`, most reads that race with an earlier write see the value before it.
  /// With `atomics_may_order`, the kernel looks at what its atomics return, and so may use them as
  /// locks.
  RaceDetector(bool reads_are_stale, bool atomics_may_order, DiagnosticSink report)
      : reads_are_stale_(reads_are_stale),
        atomics_may_order_(atomics_may_order),
        report_(std::move(report)) {}

  void begin_group();
  void note_barrier(std::uint32_t fences);
  void note_read(const MemoryAccess& access);
  /// `data` is null for an atomic.
  void note_write(const MemoryAccess& access, const std::uint8_t* data);
  /// Takes back the stale values that the last instruction was given.
  void end_instruction();

 private:
  struct Access {
    std::uint32_t group = 0;  ///< counted from 1, so that 0 means no access
    std::uint32_t item = 0;
    std::uint32_t barriers = 0;  ///< that the group had passed
    std::uint32_t atomics = 0;   ///< that the whole launch had run
    std::uint32_t line : 21 = 0;
    std::uint32_t scalar_kind : 2 =
        0;  ///< 1 for an integer, 2 for a real, 0 for what may alias any type
    std::uint32_t is_atomic : 1 = 0;
    std::uint32_t detail : 8 = 0;  ///< A read's mask of bytes, or the byte that a write replaced.
  };
  /// The latest write of each of four bytes, and the reads of up to two work-items.
  struct Word {
    std::array<Access, 4> writes;
    std::array<Access, 2> reads;
  };

  Access access_of(const MemoryAccess& access) const;
  Word& word_at(const MemoryAccess& access, std::size_t address);
  /// Reports a race if there is one. Returns whether no barrier at all separates the accesses.
  bool check(const MemoryAccess& access, const Access& later, bool later_writes,
             const Access& earlier, bool earlier_writes);

  /// Reports a read of the work-item's own write that a compiler may assume not to see it.
  void check_aliasing(const MemoryAccess& access, const Access& read, const Access& write);

  /// Whether both sides have run an atomic since the earlier access, as they do to hand over a lock
  /// or to find the last work-group.
  bool is_ordered_by_atomics(const Access& later, const Access& earlier);

  bool reads_are_stale_;
  bool atomics_may_order_;
  DiagnosticSink report_;
  std::unordered_map<std::size_t, Word> global_words_;
  std::unordered_map<std::size_t, Word> local_words_;
  std::uint32_t group_ = 0;
  std::uint32_t barriers_ = 0;
  std::uint32_t global_fence_ = 0;  ///< the count of barriers after the last one with this fence
  std::uint32_t local_fence_ = 0;
  std::uint32_t atomics_ = 0;
  /// The count of atomics after the last one of each group, and of each item of the current group.
  std::unordered_map<std::uint32_t, std::uint32_t> group_atomics_;
  std::unordered_map<std::uint32_t, std::uint32_t> item_atomics_;
  std::uint64_t reads_ = 0;
  std::uint64_t last_reported_ = 0;
  std::vector<std::pair<std::uint8_t*, std::uint8_t>> replaced_;
};

}  // namespace clbench::simulator
