#pragma once

// Notices a mapped pointer that is used after its unmap. The program is given a copy of the mapped
// region, as on a device with memory of its own, and the copy's pages are closed at the unmap.

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "harness/capture/calls/watchpoints.hpp"

namespace clbench::calls {

/// There may be one in a process, since it handles SIGSEGV. Any thread may call it.
class GuardedMaps {
 public:
  /// Returns the pointer to give the program in place of the driver's, which may be that one.
  trace::Word open(trace::Object mapping, trace::Word pointer, const trace::Region& region,
                   bool writes);

  /// Notes that a command was given this address, which may be within a copy.
  void lend(trace::Word address);
  bool is_lent(trace::Word copy);

  /// Returns the driver's pointer for a copy. Any other pointer is returned as it is.
  trace::Word original_of(trace::Word copy);

  /// Hands an open copy's contents to the driver.
  void write_back(trace::Word copy);

  /// Closes the copy's pages.
  void close(trace::Word copy);

  /// Hands on what was written after an unmap, which is right if that waits for a user event.
  void write_back_late_changes();

  /// Returns the first access to each closed copy, once.
  std::vector<HostAccess> take();

 private:
  struct Copy {
    trace::Object mapping;
    trace::Word address = 0;
    trace::Word original = 0;
    trace::Region region;
    bool writes = false;
    bool is_lent = false;
  };
  struct Closed {
    Copy copy;
    std::atomic<bool> is_valid = false;
    std::atomic<trace::Word> touched_at = 0;
    bool is_reported = false;
  };

  static void handle_faults(GuardedMaps& maps);
  bool reopen(trace::Word address, trace::Word instruction);

  std::mutex mutex_;
  std::map<trace::Word, Copy> open_;  ///< by address
  std::array<Closed, 256> closed_;    ///< the latest, which the signal handler reads
  std::size_t closings_ = 0;
  std::atomic<bool> was_touched_ = false;
};

}  // namespace clbench::calls
