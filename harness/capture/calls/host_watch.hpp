#pragma once

// Sees some of the host's own accesses to memory that OpenCL is using, or has taken back.

#include <atomic>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "harness/capture/calls/guarded_maps.hpp"
#include "plans/trace/native.hpp"

namespace clbench::calls {

/// It stands between the recorder and the driver. Any thread may call it. It reports every access
/// that it sees, and the model decides whether the program had the right to make that.
class HostWatch {
 public:
  using UserEventMaker = std::function<trace::Word(trace::Word context)>;

  /// The two functions make its own calls, which are not in the trace.
  HostWatch(trace::Asker ask, UserEventMaker make_user_event)
      : ask_(std::move(ask)), make_user_event_(std::move(make_user_event)) {}

  /// Returns the accesses since the thread's last call. In a callback, those may be the driver's.
  /// One with no memory says that the system refused a watchpoint.
  std::vector<HostAccess> take(bool is_in_callback);

  /// Makes the program's call of the driver's `function`. Once the trace has stopped, `call` has no
  /// arguments, but copies that are still mapped are written back all the same.
  trace::Word invoke(const trace::Call& call, void* function, const trace::Words& words);

  /// Returns what the program is to be given. `words` are the program's own.
  trace::Word after(const trace::Call& call, const trace::Words& words, trace::Word result);

 private:
  trace::Word number(trace::Function query, trace::Word memory, trace::Word name) const;
  trace::Image image_at(trace::Word memory) const;
  trace::Word unmap(void* function, trace::Words words);
  trace::Word unmap_after_commands(void* function, trace::Words words);
  trace::Word note_map(const trace::Call& call, const trace::Words& words, trace::Word pointer);
  void mark_freed_memory(bool marks);
  void note_transfer(const trace::Call& call, const trace::Words& words);
  void watch(const trace::Call& call, trace::Object memory, trace::Word address,
             const trace::Region& region);

  trace::Asker ask_;
  UserEventMaker make_user_event_;
  GuardedMaps maps_;
  std::atomic<bool> lacks_watchpoints_ = false;
  std::atomic<bool> marks_freed_memory_ = false;
  std::mutex mutex_;
  std::unordered_map<std::uint32_t, int> watched_;  ///< how often, for each call site
};

}  // namespace clbench::calls
