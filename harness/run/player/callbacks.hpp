#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "harness/run/player/target.hpp"

namespace clbench::player {

/// Stands in for the program's callbacks, and notes when the driver runs them. The driver may do
/// that at any time, so one of these must never be destroyed.
class Callbacks {
 public:
  struct Run {
    std::int32_t status = 0;  ///< that an event's callback was given
    std::size_t rank = 0;     ///< among all that have run
  };

  /// The function and the data to register, for the callback parameter at `position`.
  std::pair<Word, Word> stand_in(const Call& call, std::size_t position);

  std::optional<Run> wait_for(Object name, std::chrono::milliseconds patience);
  /// Those that have run since this was last called.
  std::vector<Object> take_news();

 private:
  struct Registration {
    Callbacks* owner = nullptr;
    Object name;
  };

  template <std::size_t last>
  static void run(Word first, Word second, Word third, Word fourth);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Registration> registrations_;
  std::map<Object, Run> runs_;
  std::vector<Object> news_;
};

}  // namespace clbench::player
