#include "harness/judge/oclgrind/races.hpp"

#include <string>
#include <utility>
#include "plans/plan.hpp"

namespace clbench::simulator {
namespace {

bool is_local(const MemoryAccess& access) {
  return access.memory.getAddressSpace() == oclgrind::AddrSpaceLocal;
}

/// Compilers let characters and vectors alias anything.
unsigned scalar_kind_of(const MemoryAccess& access) {
  const int opcode = access.item == nullptr ? 0 : LLVMGetInstructionOpcode(access.instruction);
  if ((opcode != op_load && opcode != op_store) || access.bytes == 1) return 0;
  const int kind =
      LLVMGetTypeKind(opcode == op_load ? LLVMTypeOf(access.instruction)
                                        : LLVMTypeOf(LLVMGetOperand(access.instruction, 0)));
  return kind == integer_type ? 1 : kind == float_type || kind == double_type ? 2 : 0;
}

}  // namespace

void RaceDetector::begin_group() {
  ++group_;
  barriers_ = global_fence_ = local_fence_ = 0;
  local_words_.clear();
  item_atomics_.clear();
}

void RaceDetector::note_barrier(std::uint32_t fences) {
  ++barriers_;
  if ((fences & CLK_LOCAL_MEM_FENCE) != 0) local_fence_ = barriers_;
  if ((fences & CLK_GLOBAL_MEM_FENCE) != 0) global_fence_ = barriers_;
}

RaceDetector::Access RaceDetector::access_of(const MemoryAccess& access) const {
  Access made{.group = group_,
              .item = access.item == nullptr
                          ? UINT32_MAX
                          : static_cast<std::uint32_t>(access.item->getGlobalIndex()),
              .barriers = barriers_,
              .atomics = atomics_};
  made.line =
      access.instruction == nullptr ? 0 : LLVMGetDebugLocLine(access.instruction) & 0x1fffff;
  made.scalar_kind = scalar_kind_of(access) & 3;
  made.is_atomic = access.is_atomic ? 1 : 0;
  return made;
}

RaceDetector::Word& RaceDetector::word_at(const MemoryAccess& access, std::size_t address) {
  return (is_local(access) ? local_words_ : global_words_)[address / 4];
}

bool RaceDetector::is_ordered_by_atomics(const Access& later, const Access& earlier) {
  if (!atomics_may_order_ || later.is_atomic != 0 || earlier.is_atomic != 0) return false;
  const auto last_atomic = [&](const Access& one) {
    return later.group == earlier.group ? item_atomics_[one.item] : group_atomics_[one.group];
  };
  return last_atomic(earlier) > earlier.atomics && last_atomic(later) > earlier.atomics;
}

bool RaceDetector::check(const MemoryAccess& access, const Access& later, bool later_writes,
                         const Access& earlier, bool earlier_writes) {
  const bool same_group = earlier.group == later.group;
  if (earlier.group == 0 || (earlier.is_atomic != 0 && later.is_atomic != 0) ||
      (same_group && (earlier.item == later.item ||
                      earlier.barriers < (is_local(access) ? local_fence_ : global_fence_))))
    return false;
  if (is_ordered_by_atomics(later, earlier)) return false;
  const bool is_unfenced = same_group && earlier.barriers < barriers_;
  const std::uint64_t key =
      std::uint64_t{later.line} << 32 | std::uint64_t{earlier.line} << 2 | (is_unfenced ? 3 : 1);
  if (std::exchange(last_reported_, key) == key) return !is_unfenced;
  const auto verb = [](const Access& one, bool writes) {
    return std::string(one.is_atomic != 0 ? "atomically updates" : writes ? "writes" : "reads");
  };
  report_({is_unfenced ? Diagnostic::Kind::unfenced_race : Diagnostic::Kind::race,
           verb(later, later_writes) + (is_local(access) ? " local memory" : " global memory"),
           later.line,
           std::string(same_group ? "another work-item " : "another work-group ") +
               verb(earlier, earlier_writes),
           earlier.line});
  return !is_unfenced;
}

void RaceDetector::check_aliasing(const MemoryAccess& access, const Access& read,
                                  const Access& write) {
  if (write.group != read.group || write.item != read.item || write.barriers != read.barriers)
    return;
  if (access.is_shared_by_restrict) {
    report_({Diagnostic::Kind::bad_pointer,
             "reads back what it wrote to a buffer that is passed twice, once as `restrict`",
             read.line});
  } else if (read.scalar_kind != 0 && write.scalar_kind != 0 &&
             read.scalar_kind != write.scalar_kind) {
    report_({Diagnostic::Kind::bad_pointer,
             "reads memory as another type than it wrote, which breaks C99's aliasing rules",
             read.line});
  }
}

void RaceDetector::note_read(const MemoryAccess& access) {
  const Access read = access_of(access);
  // A loop that waits for another work-item's write must see it in the end.
  const bool is_stale = reads_are_stale_ && random_bits(0, reads_++) % 4 != 0;
  auto* bytes = static_cast<std::uint8_t*>(access.memory.getPointer(access.address));
  for (std::size_t at = 0; at < access.bytes;) {
    Word& word = word_at(access, access.address + at);
    check_aliasing(access, read, word.writes[(access.address + at) % 4]);
    unsigned mask = 0;
    for (std::size_t byte = (access.address + at) % 4; byte < 4 && at < access.bytes;
         ++byte, ++at) {
      mask |= 1U << byte;
      if (check(access, read, false, word.writes[byte], true) && is_stale)
        replaced_.emplace_back(
            bytes + at,
            std::exchange(bytes[at], static_cast<std::uint8_t>(word.writes[byte].detail)));
    }
    // The first read is kept unless a barrier has ordered it, since it may be another group's.
    const Access& first = word.reads[0];
    const bool replaces_first =
        first.group == 0 ||
        (first.group == group_ && (first.item == read.item || first.barriers < barriers_));
    Access& slot = word.reads[replaces_first ? 0 : 1];
    if (slot.group == group_ && slot.item == read.item && slot.barriers == barriers_)
      mask |= slot.detail;
    slot = read;
    slot.detail = mask & 0xf;
  }
}

void RaceDetector::note_write(const MemoryAccess& access, const std::uint8_t* data) {
  const Access write = access_of(access);
  if (access.is_atomic) item_atomics_[write.item] = ++atomics_;
  if (access.is_atomic && !is_local(access)) group_atomics_[group_] = atomics_;
  const auto* old = static_cast<const std::uint8_t*>(access.memory.getPointer(access.address));
  for (std::size_t at = 0; at < access.bytes;) {
    Word& word = word_at(access, access.address + at);
    for (std::size_t byte = (access.address + at) % 4; byte < 4 && at < access.bytes;
         ++byte, ++at) {
      for (const Access& read : word.reads) {
        if ((read.detail >> byte & 1) != 0) check(access, write, true, read, false);
      }
      // Work-items that all write the same value leave the same result in any order.
      if (data == nullptr || data[at] != old[at])
        check(access, write, true, word.writes[byte], true);
      word.writes[byte] = write;
      word.writes[byte].detail = old[at];
    }
  }
}

void RaceDetector::end_instruction() {
  for (; !replaced_.empty(); replaced_.pop_back())
    *replaced_.back().first = replaced_.back().second;
}

}  // namespace clbench::simulator
