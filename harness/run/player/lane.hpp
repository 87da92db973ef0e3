#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "plans/trace/native.hpp"

namespace clbench::player {

/// A thread that makes the calls of one of the program's, one at a time.
class Lane {
 public:
  Lane() : thread_([this] { serve(); }) {}
  /// Waits for the call that is under way.
  ~Lane() {
    post({});
    thread_.join();
  }
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  std::future<trace::Word> start(void* function, const trace::Words& words) {
    Task task([function, words] { return trace::invoke(function, words); });
    auto result = task.get_future();
    post(std::move(task));
    return result;
  }

 private:
  using Task = std::packaged_task<trace::Word()>;

  void post(Task task) {
    const std::lock_guard lock(mutex_);
    next_ = std::move(task);
    posted_.notify_one();
  }

  void serve() {
    while (true) {
      std::unique_lock lock(mutex_);
      posted_.wait(lock, [&] { return next_.has_value(); });
      Task task = std::move(*next_);
      next_.reset();
      lock.unlock();
      if (!task.valid()) return;
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::optional<Task> next_;  ///< an empty task ends the thread
  std::thread thread_;
};

}  // namespace clbench::player
