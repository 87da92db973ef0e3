#include "harness/capture/calls/watchpoints.hpp"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <dlfcn.h>
#include <algorithm>
#include <atomic>
#include <cstring>
#include <string_view>

#include "plans/trace/native.hpp"
#include "support/descriptor.hpp"

namespace clbench::calls {
namespace {

using trace::Word;

constexpr std::size_t debug_registers = 4;

std::size_t ring_bytes() { return 2 * static_cast<std::size_t>(getpagesize()); }

/// Returns the ring buffer of a new watchpoint, or null.
void* open_watchpoint(Word address, Word bytes) {
  // Each access traps, so a word that the program has the right to use must not be watched for
  // long.
  constexpr int most_accesses = 200;
  perf_event_attr request{};
  request.type = PERF_TYPE_BREAKPOINT;
  request.size = sizeof request;
  request.bp_type = HW_BREAKPOINT_RW;
  request.bp_addr = address;
  request.bp_len = bytes;
  request.sample_period = 1;
  request.sample_type = PERF_SAMPLE_IP;
  request.disabled = request.exclude_kernel = request.exclude_hv = 1;
  const Descriptor event(
      static_cast<int>(syscall(SYS_perf_event_open, &request, 0, -1, -1, PERF_FLAG_FD_CLOEXEC)));
  void* ring = mmap(nullptr, ring_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, event.get(), 0);
  if (ring == MAP_FAILED) return nullptr;
  ioctl(event.get(), PERF_EVENT_IOC_REFRESH, most_accesses);
  return ring;
}

/// The layer takes more words from its caller's stack than a call has, and a target may lie there.
bool is_in_layer(Word instruction) {
  Dl_info module{};
  return dladdr(trace::pointer_of(instruction), &module) != 0 &&
         std::string_view(module.dli_fname).find("/libclbench-") != std::string_view::npos;
}

/// Empties the ring buffer, which never wraps. Returns the program's first instruction in it, or 0.
Word take_sample(void* ring) {
  auto& page = *static_cast<perf_event_mmap_page*>(ring);
  const Word head = __atomic_load_n(&page.data_head, __ATOMIC_ACQUIRE);
  struct {
    perf_event_header header;
    Word address;
  } record{};
  for (Word at = std::exchange(page.data_tail, head);
       at < head && at + sizeof record <= page.data_size; at += record.header.size) {
    std::memcpy(&record, static_cast<char*>(ring) + page.data_offset + at, sizeof record);
    if (record.header.type == PERF_RECORD_SAMPLE && !is_in_layer(record.address))
      return record.address;
  }
  return 0;
}

}  // namespace

template <class Test>
void Watchpoints::remove_if(Test test) {
  std::erase_if(watchpoints_, [&](const Watchpoint& one) {
    return test(one) && munmap(one.samples, ring_bytes()) == 0;
  });
}

bool Watchpoints::has_any() {
  // A forked child inherits the list, but not the ring buffers.
  if (!watchpoints_.empty() && process_ != getpid()) watchpoints_.clear();
  return !watchpoints_.empty();
}

bool Watchpoints::watch(trace::Object memory, Word address, const trace::Region& region) {
  constexpr Word widest_overread = 256;
  if (region.packed_size() == 0) return true;
  if (has_any()) {
    remove_if([](const Watchpoint& one) { return !one.is_first_word; });
    std::size_t left = watchpoints_.size();
    remove_if([&](const Watchpoint& /*unused*/) { return left-- > debug_registers / 2; });
  }
  process_ = getpid();
  const Word last = region.packed_size() - 1;
  std::vector<Word> words;
  for (const Word index : {Word{0}, last / 2, last, std::min<Word>(8, last)}) {
    const Word row = address + region.row_start(index / region.width);
    const Word byte = row + index % region.width;
    Word bytes = 8;
    while (byte - byte % bytes < row || byte - byte % bytes + bytes > row + region.width)
      bytes /= 2;
    const Word word = byte - byte % bytes;
    if (watchpoints_.size() == debug_registers || std::ranges::count(words, word) != 0) continue;
    words.push_back(word);
    const bool is_interior =
        byte - row >= widest_overread && byte + widest_overread < row + region.width;
    if (void* ring = open_watchpoint(word, bytes))
      watchpoints_.push_back({{memory, 0, is_interior}, index == 0, ring});
  }
  return !watchpoints_.empty();
}

std::vector<HostAccess> Watchpoints::take() {
  std::vector<HostAccess> accesses;
  if (!has_any()) return accesses;
  for (Watchpoint& one : watchpoints_) {
    one.access.next_instruction = take_sample(one.samples);
    if (one.access.next_instruction == 0) continue;
    const auto same = std::ranges::find(accesses, one.access.memory, &HostAccess::memory);
    if (same == accesses.end()) {
      accesses.push_back(one.access);
    } else {
      same->is_interior |= one.access.is_interior;
    }
  }
  remove_if([&](const Watchpoint& one) {
    return std::ranges::count(accesses, one.access.memory, &HostAccess::memory) != 0;
  });
  return accesses;
}

void Watchpoints::discard() {
  if (!has_any()) return;
  for (const Watchpoint& one : watchpoints_) take_sample(one.samples);
}

}  // namespace clbench::calls
