#include "results/stats/paired.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "results/stats/summary.hpp"

namespace clbench::stats {
namespace {

void add_log_ratio(std::vector<double>& log_ratios, double baseline, double other) {
  if (const double value = std::log(other / baseline); std::isfinite(value)) {
    log_ratios.push_back(value);
  }
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// A count outside the looks was set by the user or by the clock, not by the data.
double alpha_at(std::size_t rounds, double alpha) {
  const bool looked = rounds >= min_paired_rounds && rounds <= max_paired_rounds;
  return looked ? alpha / (max_paired_rounds - min_paired_rounds + 1) : alpha;
}

}  // namespace

std::vector<double> round_log_ratios(const Timing& baseline, const Timing& other) {
  const bool took_turns = baseline.pairing == Pairing::turns && other.pairing == Pairing::turns;
  std::vector<double> rounds;
  for (std::size_t r = 0; r < std::min(baseline.rounds.size(), other.rounds.size()); ++r) {
    const RoundSamples& a = baseline.rounds[r];
    const RoundSamples& b = other.rounds[r];
    if (!took_turns) {
      add_log_ratio(rounds, fastest_ns(a), fastest_ns(b));
      continue;
    }
    std::vector<double> turns;
    for (std::size_t t = 0; t < std::min(a.size(), b.size()); ++t) add_log_ratio(turns, a[t], b[t]);
    if (!turns.empty()) rounds.push_back(median(std::move(turns)));
  }
  return rounds;
}

TrimmedMean trimmed_mean(std::span<const double> log_ratios) {
  const std::size_t count = log_ratios.size();
  if (count < 2) return {.mean = count == 1 ? log_ratios[0] : 0};

  std::vector<double> values(log_ratios.begin(), log_ratios.end());
  std::ranges::sort(values);
  const std::size_t cut = count / 5;
  const auto kept = std::span(values).subspan(cut, count - 2 * cut);
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());

  const double winsorised_mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += std::pow(value - winsorised_mean, 2);
  const auto size = static_cast<double>(kept.size());
  const double error = std::sqrt(squares / (size * (size - 1)));
  return {mean_of(kept), error, size - 1};
}

Estimate paired_estimate(std::span<const double> log_ratios, double alpha) {
  const auto [mean, error, degrees] = trimmed_mean(log_ratios);
  if (degrees == 0) return {.ratio = std::exp(mean)};
  return Estimate::from_logs(mean,
                             student_critical(alpha_at(log_ratios.size(), alpha), degrees) * error);
}

}  // namespace clbench::stats
