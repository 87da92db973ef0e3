#pragma once

#include <functional>
#include "harness/judge/reference/nudges.hpp"

namespace clbench::referee {

/// A nudged run's outputs.
struct NudgedRun {
  Nudge nudge;
  std::vector<Snapshot> buffers;
};

/// How far each output of a launch may be from a right one.
class Leeway {
 public:
  /// What any real needs. `right` are the outputs of a run that is taken to be right.
  Leeway(const Plan& plan, const Traits& traits, const Layouts& layouts,
         const std::vector<Snapshot>& right);

  /// Has nudged forms of the plan `run`, and adds to each number's tolerance a multiple of how far
  /// it moved from `right`. False if too few of them ran to tell.
  bool measure(const Plan& plan, const Layouts& layouts, const std::vector<Snapshot>& right,
               const std::function<Observation(const Plan&)>& run);

  /// Where `other` is further from `right` than this allows.
  std::optional<Mismatch> excess(const Plan& plan, const std::vector<Snapshot>& right,
                                 const std::vector<Snapshot>& other) const;

  /// The largest tolerance of any finite number in `values`. For reals it is in ulps, since
  /// piglit's tester misreads an absolute one.
  Tolerance widest(std::size_t buffer, const Snapshot& values) const;

  /// What `buffer` must hold, if `values` are right.
  ExpectedOutput expected(const Plan& plan, std::size_t buffer, const Snapshot& values) const;

  /// Of the numbers that were widened, the share whose tolerance is above a tenth of their size.
  double loose_share() const {
    return widened_ == 0 ? 0 : static_cast<double>(loose_) / static_cast<double>(widened_);
  }

 private:
  Bytes slack_of(std::size_t buffer, std::size_t chunk, const Snapshot& right,
                 const std::vector<NudgedRun>& runs, std::uint64_t& jumps);

  Traits traits_;
  std::vector<ExpectedSnapshot> buffers_;  ///< without values
  std::uint64_t widened_ = 0;
  std::uint64_t loose_ = 0;
};

}  // namespace clbench::referee
