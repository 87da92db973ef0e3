#pragma once

// Notices when a thread uses the memory of a non-blocking read or map. The processor's debug
// registers watch up to four words for each thread, so nothing changes for the program.

#include <vector>

#include "plans/trace/region.hpp"

namespace clbench::calls {

/// The host used memory that the trace has a name for.
struct HostAccess {
  trace::Object memory;
  trace::Word next_instruction = 0;
  bool is_interior = true;  ///< A string function that reads past its own data cannot reach it.
};

/// The watchpoints of the thread that calls it. Where the system has none, nothing is noticed.
class Watchpoints {
 public:
  /// Watches a few words of the region, in place of older ones. Returns false if it cannot.
  bool watch(trace::Object memory, trace::Word address, const trace::Region& region);

  /// Returns the accesses since the last call of either method, and stops watching their memory.
  std::vector<HostAccess> take();

  /// Forgets the accesses that the driver has made in this thread.
  void discard();

 private:
  struct Watchpoint {
    HostAccess access;
    bool is_first_word = false;
    void* samples = nullptr;  ///< the kernel's ring buffer, which also keeps the watchpoint alive
  };

  template <class Test>
  void remove_if(Test test);
  bool has_any();

  std::vector<Watchpoint> watchpoints_;
  int process_ = 0;
};

}  // namespace clbench::calls
