#pragma once

// The search for a smaller value of any type, given passes and a predicate. It runs nothing itself.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace clbench::shrink {

/// The changes that one pass offers for one value, numbered from 0.
template <class Value>
struct Offer {
  std::size_t count = 0;
  /// Returns the value with `count` changes from `first` on made, or nothing if that is no smaller.
  std::function<std::optional<Value>(std::size_t first, std::size_t count)> apply;
  /// Names a change so that it is known when a later value offers it again. It may be null, or give
  /// an empty name.
  std::function<std::string(std::size_t index)> name_of;
};

template <class Value>
struct Pass {
  const char* name;
  std::function<Offer<Value>(const Value&)> offer;
  bool combines = false;  ///< many of its changes can be tried as one
};

template <class Value>
struct Passes {
  std::vector<Pass<Value>> coarse;  ///< cheap, with the most to gain; they run after any success
  std::vector<Pass<Value>> fine;
  std::vector<Pass<Value>> last;  ///< these make the result easy to read
};

/// Thrown by a predicate when the time that the user gave is up.
struct OutOfTime : std::exception {};

/// Keeps the smallest value that is still interesting, and looks for smaller ones on several
/// threads.
template <class Value>
class Reducer {
 public:
  struct Callbacks {
    /// Whether the value still shows the bug. No two calls with one `thread` overlap.
    std::function<bool(const Value&, std::size_t thread)> is_interesting;
    /// Is equal for equal values, so that none is tried twice.
    std::function<std::string(const Value&)> identity;
    /// Is told of each value that is accepted, with the pass that found it and the tries so far.
    std::function<void(const Value&, const char* pass, std::size_t tries)> accepted;
  };

  /// `first` is taken to be interesting.
  Reducer(Value first, std::size_t threads, Callbacks callbacks)
      : threads_(threads), callbacks_(std::move(callbacks)), history_{std::move(first)} {}

  /// Runs the passes until none finds anything.
  void run(const Passes<Value>& passes) {
    // A change that failed may work after other changes, so the coarse passes get a last look.
    for (bool is_last_look = false;; failed_changes_.clear()) {
      const bool found = run_each(passes.coarse);
      if (is_last_look && !found) break;
      while (run_each(passes.coarse) || run_each(passes.fine)) {
      }
      is_last_look = true;
    }
    while (run_each(passes.last) && (run_each(passes.coarse) || run_each(passes.fine))) {
    }
  }

  /// Returns whether a value from elsewhere is interesting. It is then accepted, unless
  /// `is_better(value, best)` is given and false. Any thread may call this with its own number.
  bool try_value(Value value, const char* pass, std::size_t thread = 0,
                 const std::function<bool(const Value&, const Value&)>& is_better = {}) {
    if (!is_interesting(value, thread)) return false;
    const std::lock_guard lock(mutex_);
    if (!is_better || is_better(value, history_.back())) accept(std::move(value), pass);
    return true;
  }

  std::size_t threads() const { return threads_; }

  Value best() const {
    const std::lock_guard lock(mutex_);
    return history_.back();
  }

  /// Every value that was accepted, the smallest last.
  const std::vector<Value>& history() const { return history_; }

 private:
  bool is_interesting(const Value& value, std::size_t thread) {
    const std::string identity = callbacks_.identity(value);
    std::unique_lock lock(mutex_);
    if (const auto known = answers_.find(identity); known != answers_.end()) return known->second;
    lock.unlock();
    const bool answer = callbacks_.is_interesting(value, thread);
    lock.lock();
    return answers_[identity] = answer;
  }

  void accept(Value value, const char* pass) {
    history_.push_back(std::move(value));
    if (callbacks_.accepted) callbacks_.accepted(history_.back(), pass, answers_.size());
  }

  bool run_each(std::span<const Pass<Value>> passes) {
    const std::size_t before = history_.size();
    for (const Pass<Value>& pass : passes) run_pass(pass);
    return history_.size() > before;
  }

  /// Tries all the changes at once if they combine, and then ever smaller chunks of them.
  void run_pass(const Pass<Value>& pass) {
    std::size_t from = 0;
    for (std::size_t chunk = pass.combines ? SIZE_MAX : 1; chunk > 0;) {
      const Offer<Value> offer = pass.offer(history_.back());
      chunk = std::min(chunk, offer.count);
      const auto success = chunk == 0 ? std::nullopt : first_success(pass.name, offer, from, chunk);
      from = success.value_or(0);
      // If all of them worked at once, they may have made way for more.
      if (success && chunk == offer.count && pass.combines) {
        chunk = SIZE_MAX;
      } else if (!success) {
        chunk /= chunk > 8 ? 3 : 2;
      }
    }
  }

  /// Accepts the first chunk from `from` on that works, and returns where it starts.
  std::optional<std::size_t> first_success(const char* pass, const Offer<Value>& offer,
                                           std::size_t from, std::size_t chunk) {
    std::atomic<std::size_t> cursor = from;
    std::map<std::size_t, Value> successes;
    const auto search = [&](std::size_t thread) {
      for (std::size_t at = 0; (at = cursor.fetch_add(chunk)) < offer.count;) {
        const std::size_t count = std::min(chunk, offer.count - at);
        const std::string name = count == 1 && offer.name_of ? offer.name_of(at) : "";
        if (const std::lock_guard lock(mutex_); !name.empty() && failed_changes_.contains(name))
          continue;
        std::optional<Value> value = offer.apply(at, count);
        const bool succeeds = value && is_interesting(*value, thread);
        const std::lock_guard lock(mutex_);
        if (!succeeds) {
          failed_changes_.insert(name);
          continue;
        }
        successes.emplace(at, std::move(*value));
        cursor = offer.count;
      }
    };
    std::vector<std::future<void>> searches;
    for (std::size_t thread = 0; thread < threads_; ++thread)
      searches.push_back(std::async(search, thread));
    for (auto& one : searches) one.get();
    if (successes.empty()) return std::nullopt;
    accept(std::move(successes.begin()->second), pass);
    return successes.begin()->first;
  }

  std::size_t threads_;
  Callbacks callbacks_;
  std::vector<Value> history_;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, bool> answers_;   ///< by identity
  std::unordered_set<std::string> failed_changes_;  ///< single ones, by name
};

}  // namespace clbench::shrink
