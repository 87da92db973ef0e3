#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <set>
#include <vector>
#include "harness/judge/oclgrind/llvm_c.hpp"
#include "plans/simulation.hpp"

namespace clbench::simulator {

/// Chooses the size of a launch's work-groups where that is open, which of them run, and in what
/// order they and their work-items do.
class Schedule {
 public:
  /// Clears `facts.depends_on_group` if the launch or the kernel fixes the size.
  Schedule(oclgrind::KernelInvocation& invocation, const SimulationRequest& request,
           KernelFacts& facts);

  std::array<std::uint64_t, 3> group_counts() const;
  std::uint64_t current_group() const { return current_; }

  /// Returns after how many instructions the simulation stops. A first group that would take much
  /// of a sample stops early if the launch can be simulated again with its groups split.
  std::uint64_t limit() const { return started_.size() == 1 ? first_limit_ : request_.limit; }

  /// Gives Oclgrind the next work-group, unless the sample is large enough after `instructions`.
  void queue_next_group(std::uint64_t instructions);

  /// Hands the turn to another work-item, if the variation asks for that.
  void after_instruction(const WorkItem& item, bool touched_shared_memory);

 private:
  void set_group_size(oclgrind::Size3 size);
  oclgrind::Size3 group_size_up_to(std::size_t items) const;
  void regroup(oclgrind::Size3 size);
  void start_sample();
  bool wants_more(std::uint64_t instructions) const;
  std::uint64_t total() const;

  oclgrind::KernelInvocation& invocation_;
  const SimulationRequest& request_;
  bool needs_all_groups_;
  std::deque<std::uint64_t> listed_;  ///< These run first, whatever the budget.
  std::set<std::uint64_t> started_;
  std::uint64_t first_limit_ = 0;
  std::uint64_t current_ = 0;
  std::uint64_t stride_ = 1;  ///< between the further groups of a sample
  std::uint64_t next_ = 0;
  std::uint64_t draws_ = 0;
  const WorkItem* chosen_ = nullptr;
};

}  // namespace clbench::simulator
