#include "results/analysis/baselines.hpp"

#include "results/analysis/times.hpp"
#include "results/names.hpp"
#include "results/stats/paired.hpp"
#include "results/stats/spread.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clbench::analysis {

std::string PinnedNight::comparison_key() const {
  const DriverBuild& build = baseline->driver;
  std::string text = fmt::format("{}\n{}\n{}\n{}", work, build.name, build.version, build.revision);
  for (const Properties* properties : {&build.modules, &build.environment}) {
    for (const auto& [name, value] : *properties)
      text.append("\n").append(name).append("=").append(value);
  }
  return text;
}

BaselineRatio ratio_to_baseline(const Result& result, const PinnedNight& night, double threshold,
                                double alpha) {
  const stats::Estimate estimate = stats::paired_estimate(night.rounds, alpha);
  const double lost_ns = median_ns(result).value_or(0) * (1 - 1 / estimate.ratio);
  return {result.case_id,
          result.target->driver.name,
          result.target->device,
          night.baseline->driver.name,
          estimate,
          stats::judge(estimate, threshold) == stats::Speed::slower &&
              lost_ns >= stats::launch_jitter_ns};
}

Baselines::Baselines(const store::Store& store) : store_(store) {
  for (Run& run : store.runs()) {
    if (!run.baselines.empty()) by_run_[run.id] = std::move(run.baselines);
  }
  if (by_run_.empty()) return;
  for (const Series& series : store.all_series()) devices_.insert(series.device);
}

std::string Baselines::of(RunId run, const std::string& driver) const {
  const auto pins = by_run_.find(run);
  return pins != by_run_.end() && pins->second.contains(driver) ? pins->second.at(driver) : "";
}

bool Baselines::is_only_baseline(RunId run, const std::string& driver) const {
  const auto pins = by_run_.find(run);
  return pins != by_run_.end() && !pins->second.contains(driver) &&
         std::ranges::any_of(pins->second, [&](const auto& pin) { return pin.second == driver; });
}

std::optional<PinnedNight> Baselines::night_of(const store::RunResult& row) const {
  const Result& own = row.result;
  const std::string name = of(row.run, own.target->driver.name);
  const auto device =
      name.empty() ? std::nullopt : baseline_device(devices_, name, key_of(*own.target));
  auto found =
      device ? store_.result(row.run, {own.case_id, *device}, store::Depth::summary) : std::nullopt;
  if (!found) return std::nullopt;
  const store::RunResult pinned{row.run, row.started, std::move(*found)};
  if (!timed_together(pinned, row)) return std::nullopt;
  const Result& other = pinned.result;
  PinnedNight night{stats::round_log_ratios(*other.timing, *own.timing), other.target,
                    fmt::format("{} {} {} {}", own.fingerprint, other.fingerprint,
                                name_of(own.timing->clock), name_of(other.timing->clock))};
  return night.rounds.empty() ? std::nullopt : std::optional(std::move(night));
}

}  // namespace clbench::analysis
