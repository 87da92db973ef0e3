#include "harness/capture/calls/guarded_maps.hpp"

#include <sys/mman.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "plans/trace/native.hpp"

namespace clbench::calls {
namespace {

using trace::pointer_of;
using trace::Region;
using trace::Word;

constexpr Word most_copied_bytes = 256 << 20;
constexpr std::size_t most_open_copies = 256;

Word into_page(Word address) { return address % static_cast<Word>(getpagesize()); }

/// Calls `change(start, bytes)` on the pages that hold the region.
template <class Change>
void on_pages(Word address, const Region& region, Change change) {
  change(pointer_of(address - into_page(address)), into_page(address) + region.end());
}

/// The driver may have freed its side, which a system call survives.
void copy_rows(Word from, Word to, const Region& given) {
  const Region region = given.simplified();
  for (Word row = 0; row < region.row_count(); ++row) {
    const iovec source{pointer_of(from + region.row_start(row)), region.width};
    const iovec target{pointer_of(to + region.row_start(row)), region.width};
    process_vm_readv(getpid(), &target, 1, &source, 1, 0);
  }
}

Word instruction_in([[maybe_unused]] const void* context) {
#if defined(__x86_64__)
  return static_cast<Word>(static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return static_cast<const ucontext_t*>(context)->uc_mcontext.pc;
#else
  return 1;
#endif
}

}  // namespace

void GuardedMaps::handle_faults(GuardedMaps& maps) {
  static GuardedMaps& guarded = maps;
  static struct sigaction earlier {};
  struct sigaction action {};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  action.sa_sigaction = [](int signal, siginfo_t* info, void* context) {
    const int programs_errno = errno;
    const bool is_ours = info->si_code == SEGV_ACCERR &&
                         guarded.reopen(trace::word_of(info->si_addr), instruction_in(context));
    errno = programs_errno;
    if (is_ours) return;
    if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
      // A fault happens again on returning, and a signal that was sent does not.
      sigaction(signal, &earlier, nullptr);
      if (info->si_code <= 0) raise(signal);
      return;
    }
    if ((static_cast<unsigned>(earlier.sa_flags) & SA_RESETHAND) != 0) std::signal(signal, SIG_DFL);
    (earlier.sa_flags & SA_SIGINFO) != 0 ? earlier.sa_sigaction(signal, info, context)
                                         : earlier.sa_handler(signal);
  };
  sigaction(SIGSEGV, &action, &earlier);
}

/// It runs in the signal handler. The program goes on with what the driver's own pointer shows.
bool GuardedMaps::reopen(Word address, Word instruction) {
  for (Closed& closed : closed_) {
    const Copy& copy = closed.copy;
    if (!closed.is_valid || address - copy.address >= copy.region.end()) continue;
    on_pages(copy.address, copy.region,
             [](void* start, Word bytes) { mprotect(start, bytes, PROT_READ | PROT_WRITE); });
    copy_rows(copy.original, copy.address, copy.region);
    closed.touched_at = instruction + 1;
    was_touched_ = true;
    return true;
  }
  return false;
}

Word GuardedMaps::open(trace::Object mapping, Word pointer, const Region& region, bool writes) {
  const std::lock_guard lock(mutex_);
  if (region.packed_size() == 0 || region.end() > most_copied_bytes ||
      open_.size() == most_open_copies)
    return pointer;
  void* pages = mmap(nullptr, into_page(pointer) + region.end(), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return pointer;
  const Word address = trace::word_of(pages) + into_page(pointer);
  copy_rows(pointer, address, region);
  open_[address] = {mapping, address, pointer, region, writes};
  return address;
}

void GuardedMaps::lend(Word address) {
  const std::lock_guard lock(mutex_);
  auto copy = open_.upper_bound(address);
  if (copy != open_.begin() && address - (--copy)->first < copy->second.region.end())
    copy->second.is_lent = true;
}

bool GuardedMaps::is_lent(Word copy) {
  const std::lock_guard lock(mutex_);
  const auto found = open_.find(copy);
  return found != open_.end() && found->second.is_lent;
}

void GuardedMaps::write_back(Word copy) {
  const std::lock_guard lock(mutex_);
  if (const auto found = open_.find(copy); found != open_.end() && found->second.writes)
    copy_rows(copy, found->second.original, found->second.region);
}

Word GuardedMaps::original_of(Word copy) {
  const std::lock_guard lock(mutex_);
  if (const auto found = open_.find(copy); found != open_.end()) return found->second.original;
  for (const Closed& closed : closed_) {
    if (closed.is_valid && closed.copy.address == copy) return closed.copy.original;
  }
  return copy;
}

void GuardedMaps::close(Word copy) {
  const std::lock_guard lock(mutex_);
  const auto node = open_.extract(copy);
  if (!node) return;
  if (closings_ == 0) handle_faults(*this);
  Closed& closed = closed_.at(closings_++ % closed_.size());
  if (closed.is_valid.exchange(false)) on_pages(closed.copy.address, closed.copy.region, munmap);
  closed.copy = node.mapped();
  closed.touched_at = 0;
  closed.is_reported = false;
  closed.is_valid = true;
  on_pages(copy, closed.copy.region, [](void* start, Word bytes) {
    mprotect(start, bytes, PROT_NONE);
    madvise(start, bytes, MADV_DONTNEED);
  });
}

void GuardedMaps::write_back_late_changes() {
  const std::lock_guard lock(mutex_);
  for (Closed& closed : closed_) {
    if (closed.touched_at != 0 && std::exchange(closed.copy.writes, false))
      copy_rows(closed.copy.address, closed.copy.original, closed.copy.region);
  }
}

std::vector<HostAccess> GuardedMaps::take() {
  std::vector<HostAccess> accesses;
  if (!was_touched_.exchange(false)) return accesses;
  const std::lock_guard lock(mutex_);
  for (Closed& closed : closed_) {
    if (closed.touched_at != 0 && !std::exchange(closed.is_reported, true))
      accesses.push_back({closed.copy.mapping, closed.touched_at});
  }
  return accesses;
}

}  // namespace clbench::calls
