#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

namespace clbench::workloads::probes {

/// What a driver's callbacks have said, from whichever threads.
class CallLog {
 public:
  /// Never freed: a driver that calls late must not crash on memory of ours.
  static CallLog& immortal() { return *new CallLog; }

  static void add(void* log, std::string entry) {
    auto& self = *static_cast<CallLog*>(log);
    const std::lock_guard lock(self.mutex_);
    self.entries_.push_back(std::move(entry));
    self.grown_.notify_all();
  }

  /// The entries, once there are `count` or `patience` has run out. The specification sets no
  /// deadline, and drivers take microseconds.
  std::vector<std::string> entries(std::size_t count = 0,
                                   std::chrono::milliseconds patience = std::chrono::seconds(5)) {
    std::unique_lock lock(mutex_);
    grown_.wait_for(lock, patience, [&] { return entries_.size() >= count; });
    return entries_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable grown_;
  std::vector<std::string> entries_;
};

}  // namespace clbench::workloads::probes
