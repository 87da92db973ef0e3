#pragma once

#include "results/stats/verdict.hpp"

#include <optional>
#include <span>
#include <vector>

namespace clbench::stats {

/// A driver's time over its pinned baseline's, followed from night to night. A night is the log
/// ratios of its rounds, at least one. The first sets the ratio; a step moves it once a second
/// night agrees, and is otherwise forgotten as a spike.
class AcceptedRatio {
 public:
  using Night = std::span<const double>;

  struct Verdict {
    Estimate estimate;  ///< the night's ratio over the accepted one
    Speed speed = Speed::same;
    double accepted = 1;
    bool repeats = false;  ///< it is `slower`, but no more so than the night before was found
  };

  struct Step {
    std::size_t nights = 0;  ///< since it began, the confirming one included
    double ratio = 1;
  };

  /// A ratio is settled by its first `memory` nights, so that a slow creep adds up.
  AcceptedRatio(double threshold, double alpha, std::size_t memory)
      : threshold_(threshold), alpha_(alpha), memory_(memory) {}

  /// Empty until a night has been added.
  std::optional<Verdict> judge(Night night) const;

  /// Returns the step that the night confirms, if any.
  std::optional<Step> add(Night night);

 private:
  struct Pool {
    std::vector<double> rounds;
    std::vector<double> nightly;  ///< each night's mean

    Pool with(Night night) const;
    double mean() const;
  };

  Estimate against(Night rounds, const Pool& pool) const;

  double threshold_;
  double alpha_;
  std::size_t memory_;
  Pool accepted_;
  Pool moved_;                 ///< the last nights, which all lay beyond the threshold on one side
  bool move_is_sure_ = false;  ///< a verdict has said so
  std::vector<double> changes_;  ///< from night to night, while the ratio held
  double last_shift_ = 0;
};

}  // namespace clbench::stats
