#include "results/stats/accepted_ratio.hpp"

#include "results/stats/paired.hpp"
#include "results/stats/spread.hpp"

#include <algorithm>
#include <cmath>

namespace clbench::stats {
namespace {

bool is_sure(Speed speed) { return speed == Speed::slower || speed == Speed::faster; }

}  // namespace

AcceptedRatio::Pool AcceptedRatio::Pool::with(Night night) const {
  Pool more = *this;
  more.rounds.insert(more.rounds.end(), night.begin(), night.end());
  more.nightly.push_back(trimmed_mean(night).mean);
  return more;
}

double AcceptedRatio::Pool::mean() const { return trimmed_mean(rounds).mean; }

Estimate AcceptedRatio::against(Night rounds, const Pool& pool) const {
  const TrimmedMean a = trimmed_mean(pool.rounds);
  const TrimmedMean b = trimmed_mean(rounds);
  if (a.degrees_of_freedom == 0 || b.degrees_of_freedom == 0)
    return {.ratio = std::exp(b.mean - a.mean)};
  // Yuen's test, with Welch's degrees of freedom.
  const double error = std::hypot(a.error, b.error);
  const double degrees = error == 0 ? 1
                                    : 1 / (std::pow(a.error / error, 4) / a.degrees_of_freedom +
                                           std::pow(b.error / error, 4) / b.degrees_of_freedom);
  // Nights may differ by more than their rounds show.
  const double between_nights = spread_of(changes_, 1 + changes_.size() / 10).deviation *
                                std::sqrt(1 + 1 / static_cast<double>(pool.nightly.size()));
  return Estimate::from_logs(b.mean - a.mean, std::max(student_critical(alpha_, degrees) * error,
                                                       normal_critical(alpha_) * between_nights));
}

std::optional<AcceptedRatio::Verdict> AcceptedRatio::judge(Night night) const {
  if (accepted_.rounds.empty()) return std::nullopt;
  Verdict verdict{.estimate = against(night, accepted_), .accepted = std::exp(accepted_.mean())};
  verdict.speed = stats::judge(verdict.estimate, threshold_);
  const double shift = std::log(verdict.estimate.ratio);
  if (moved_.rounds.empty() || std::abs(shift) <= std::log1p(threshold_) ||
      shift * (moved_.mean() - accepted_.mean()) < 0)
    return verdict;

  if (!is_sure(verdict.speed)) {
    verdict.estimate = against(moved_.with(night).rounds, accepted_);
    verdict.speed = stats::judge(verdict.estimate, threshold_);
  }
  verdict.repeats = move_is_sure_ && verdict.speed == Speed::slower &&
                    stats::judge(against(night, moved_), threshold_) != Speed::slower;
  return verdict;
}

std::optional<AcceptedRatio::Step> AcceptedRatio::add(Night night) {
  constexpr std::size_t spread_memory = 90;
  constexpr std::size_t most_undecided_nights = 5;
  const double mean = trimmed_mean(night).mean;

  const auto verdict = judge(night);
  if (!verdict) {
    accepted_ = accepted_.with(night);
    return std::nullopt;
  }
  const double shift = mean - accepted_.mean();
  const double move = moved_.mean() - accepted_.mean();
  const bool goes_on = !moved_.rounds.empty() && shift * move > 0;

  if (move_is_sure_ && goes_on &&
      std::abs(shift) > std::min(std::abs(move) / 2, std::log1p(threshold_))) {
    move_is_sure_ = is_sure(stats::judge(against(night, moved_), threshold_));
    accepted_ = move_is_sure_ ? moved_ : moved_.with(night);
    const Step step{moved_.nightly.size() + 1, std::exp(accepted_.mean()) / verdict->accepted};
    moved_ = move_is_sure_ ? Pool{}.with(night) : Pool{};
    last_shift_ = 0;
    return step;
  }
  // Noise shows on both sides, and regressions that come and go must not pass for it.
  if (verdict->speed != Speed::slower) changes_.push_back(shift - last_shift_);
  if (!is_sure(verdict->speed)) last_shift_ = shift;
  if (changes_.size() > spread_memory) changes_.erase(changes_.begin());

  move_is_sure_ = is_sure(verdict->speed);
  const bool beyond = std::abs(shift) > std::log1p(threshold_);
  moved_ = beyond ? (goes_on ? moved_ : Pool{}).with(night) : Pool{};
  // Nights that stay undecided show that the first were too noisy to stand alone.
  const bool holds = !beyond || (!move_is_sure_ && moved_.nightly.size() >= most_undecided_nights);
  if (holds && accepted_.nightly.size() < memory_) accepted_ = accepted_.with(night);
  if (moved_.nightly.size() > 2 * most_undecided_nights) moved_ = Pool{}.with(night);
  return std::nullopt;
}

}  // namespace clbench::stats
