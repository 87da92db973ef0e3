#pragma once

#include <list>
#include <mutex>
#include <unordered_map>
#include <unordered_set>
#include "harness/investigate/shrink/interestingness.hpp"
#include "harness/investigate/shrink/passes.hpp"

namespace clbench::shrink {

/// Thrown when the time that the user gave is up.
struct OutOfTime : std::exception {};

/// Keeps the smallest plan that is still interesting, and looks for smaller ones on several
/// threads.
class Reducer {
 public:
  /// Told of each plan that is accepted, with the pass that found it and the tries so far.
  using Listener = std::function<void(const Plan&, const char* pass, std::size_t tries)>;

  /// `first` is taken to be interesting. There is a thread for each of `judges`.
  Reducer(Plan first, std::list<Interestingness>& judges, std::function<bool()> is_out_of_time,
          Listener listener);

  /// Runs our own passes until none finds anything.
  void run_passes();

  /// Accepts the plan if it is interesting, even if it is no smaller.
  bool try_plan(const Plan& plan, const char* pass);

  /// Whether the best plan with this source is interesting. It becomes the best if it is smaller
  /// too. Any thread may call this, with a judge of its own.
  bool try_source(std::string_view source, Interestingness& judge);

  std::list<Interestingness>& judges() { return judges_; }

  /// Every plan that was accepted, the smallest last.
  const std::vector<Plan>& history() const { return history_; }

 private:
  bool is_interesting(const Plan& plan, Interestingness& judge);
  void accept(Plan plan, const char* pass);
  bool run_pass(const ReductionPass& pass);
  std::optional<std::size_t> first_success(const ReductionPass& pass, const Syntax& syntax,
                                           const Changes& changes, std::size_t from,
                                           std::size_t chunk);

  std::list<Interestingness>& judges_;
  std::function<bool()> is_out_of_time_;
  Listener listener_;
  std::vector<Plan> history_;
  std::mutex mutex_;
  std::size_t tries_ = 0;
  bool test_has_failed_ = false;
  std::unordered_map<std::string, bool> verdicts_;  ///< by fingerprint
  std::unordered_set<std::string> fruitless_;       ///< single changes, by what they replace
};

}  // namespace clbench::shrink
