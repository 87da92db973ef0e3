#pragma once

// Sees some of the host's own accesses to memory that OpenCL is using, or has taken back.

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "harness/capture/calls/guarded_maps.hpp"
#include "plans/trace/native.hpp"

namespace clbench::calls {

/// It stands between the recorder and the driver. Any thread may call it. It reports every access
/// that it sees, and the model decides whether the program had the right to make that.
class HostWatch {
 public:
  /// `ask` makes its own calls, which are not in the trace.
  explicit HostWatch(trace::Asker ask) : ask_(std::move(ask)) {}

  /// Returns the accesses since the thread's last call. In a callback, those may be the driver's.
  /// One with no memory says that the system refused a watchpoint.
  std::vector<HostAccess> take(bool is_in_callback);

  /// Changes `words` to what the driver is to be given. Once the trace has stopped, the call has no
  /// arguments, but copies that are still mapped are written back all the same.
  void before(const trace::Call& call, trace::Words& words);

  /// Returns what the program is to be given. `words` are the program's own.
  trace::Word after(const trace::Call& call, const trace::Words& words, trace::Word result);

 private:
  trace::Word number(trace::Function query, trace::Word memory, trace::Word name) const;
  trace::Image image_at(trace::Word memory) const;
  trace::Word note_map(const trace::Call& call, const trace::Words& words, trace::Word pointer);
  void mark_freed_memory(bool marks);
  void note_transfer(const trace::Call& call, const trace::Words& words);
  void watch(const trace::Call& call, trace::Object memory, trace::Word address,
             const trace::Region& region);

  trace::Asker ask_;
  GuardedMaps maps_;
  std::atomic<std::int64_t> unset_user_events_ = 0;
  std::atomic<bool> lacks_watchpoints_ = false;
  std::atomic<bool> marks_freed_memory_ = false;
  std::mutex mutex_;
  std::unordered_map<std::uint32_t, int> watched_;  ///< how often, for each call site
};

}  // namespace clbench::calls
