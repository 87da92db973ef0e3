#include "results/analysis/profile.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "results/analysis/times.hpp"
#include "results/stats/paired.hpp"

namespace clbench::analysis {
namespace {

/// Returns the one or two rounds in the middle, whose mean is the median.
std::vector<std::size_t> median_rounds(const std::vector<RoundSamples>& rounds) {
  std::vector<std::size_t> order(rounds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t round) { return stats::fastest_ns(rounds[round]); });
  return {order[(order.size() - 1) / 2], order[order.size() / 2]};
}

DeviceProfile device_profile(Result result) {
  DeviceProfile device{.result = std::move(result)};
  if (is_timed(device.result)) device.rounds = profile_of(device.result);
  if (device.rounds.empty()) return device;
  device.time_ns = median_ns(device.result);
  const std::vector<std::size_t> middle = median_rounds(device.result.timing->rounds);
  for (const EntryRounds& entry : device.rounds) {
    device.entries.push_back({entry.kind, entry.name, entry.count,
                              (entry.rounds_ns[middle[0]] + entry.rounds_ns[middle[1]]) / 2});
  }
  std::ranges::stable_sort(device.entries, std::greater{}, &ProfileEntry::time_ns);
  return device;
}

/// Returns the entries, or with `by_kind` their kinds, that differ beyond noise.
std::vector<EntryChange> changed_entries(const DeviceProfile& baseline, const DeviceProfile& other,
                                         double whole_ratio, bool by_kind) {
  constexpr double least_share = 0.05;
  const std::vector<RoundSamples>& wholes = baseline.result.timing->rounds;
  const std::size_t rounds = std::min(wholes.size(), other.result.timing->rounds.size());
  // A slow spell stretches a whole round, so a difference is taken as a part of its round's time on
  // both sides, and is then scaled to the baseline's. The quicker side alone would add its noise.
  std::map<std::pair<EntryKind, std::string>, std::vector<double>> parts;
  for (const DeviceProfile* device : {&baseline, &other}) {
    for (const EntryRounds& entry : device->rounds) {
      std::vector<double>& part = parts[{entry.kind, by_kind ? "" : entry.name}];
      part.resize(rounds);
      for (std::size_t round = 0; round < rounds; ++round) {
        part[round] += (device == &other ? 1 : -1) * entry.rounds_ns[round] * (1 + whole_ratio) /
                       std::max(1.0, stats::fastest_ns(wholes[round]) +
                                         stats::fastest_ns(other.result.timing->rounds[round]));
      }
    }
  }
  std::erase_if(parts, [&](const auto& part) {
    return std::abs(stats::trimmed_mean(part.second).mean / (whole_ratio - 1)) < least_share;
  });
  const double whole_ns = baseline.time_ns.value_or(0);
  std::vector<EntryChange> changes;
  for (const auto& [key, part] : parts) {
    const auto [mean, error, degrees] = stats::trimmed_mean(part);
    const double margin = stats::student_critical(stats::alpha_for(parts.size()), degrees) * error;
    if (std::abs(mean) > margin) {
      changes.push_back({key.first, key.second, mean * whole_ns, (mean - margin) * whole_ns,
                         (mean + margin) * whole_ns, mean / (whole_ratio - 1)});
    }
  }
  std::ranges::sort(changes, std::greater{}, &EntryChange::share);
  return changes;
}

void judge_profiles(const ProgramProfile& profile, ProfileComparison& comparison) {
  const DeviceProfile& baseline = profile.devices[comparison.baseline];
  const DeviceProfile& other = profile.devices[comparison.other];
  if (baseline.result.timing->clock != other.result.timing->clock) {
    comparison.explanation =
        "only one of them had each command waited for; `bench profile --serial` times both so";
    return;
  }
  const std::vector<double> rounds =
      stats::round_log_ratios(*baseline.result.timing, *other.result.timing);
  const double alpha = stats::alpha_for(profile.comparisons.size());
  const stats::Estimate estimate = stats::paired_estimate(rounds, alpha);
  comparison.estimate = estimate;
  comparison.change = change_of(stats::judge(estimate, profile.threshold));
  if (comparison.change == Change::inconclusive)
    comparison.explanation = rounds_that_would_settle(rounds, profile.threshold, alpha);
  if (comparison.change != Change::slower && comparison.change != Change::faster) return;
  comparison.entries = changed_entries(baseline, other, estimate.ratio, false);
  comparison.kinds = changed_entries(baseline, other, estimate.ratio, true);
}

std::vector<ProfileComparison> pairs_to_compare(std::span<const DeviceProfile> devices,
                                                const Properties& baselines) {
  std::map<DeviceKey, std::size_t> places;
  std::set<DeviceKey> keys;
  std::vector<std::size_t> timed;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (!devices[i].time_ns) continue;
    places[*keys.insert(key_of(*devices[i].result.target)).first] = i;
    timed.push_back(i);
  }
  std::map<std::size_t, std::size_t> pinned;
  for (const auto& [key, place] : places) {
    const auto name = baselines.find(key.driver);
    if (name == baselines.end()) continue;
    if (const auto found = baseline_device(keys, name->second, key))
      pinned[place] = places.at(*found);
  }
  std::vector<ProfileComparison> pairs;
  for (const std::size_t other : timed) {
    const std::size_t baseline = pinned.contains(other) ? pinned.at(other) : timed.front();
    const bool is_reversed = pinned.contains(baseline) && pinned.at(baseline) == other;
    const Timing& first = *devices[baseline].result.timing;
    if (baseline != other && !is_reversed && first.pairing != Pairing::alone &&
        first.group == devices[other].result.timing->group)
      pairs.push_back({baseline, other});
  }
  return pairs;
}

}  // namespace

ProfileEntry DeviceProfile::total(EntryKind kind) const {
  ProfileEntry sum{kind};
  for (const ProfileEntry& entry : entries) {
    if (entry.kind != kind) continue;
    sum.count += entry.count;
    sum.time_ns += entry.time_ns;
  }
  return sum;
}

ProgramProfile program_profile(std::vector<Result> results, const Properties& baselines,
                               double threshold) {
  ProgramProfile profile{.threshold = threshold};
  for (Result& result : results) profile.devices.push_back(device_profile(std::move(result)));
  profile.comparisons = pairs_to_compare(profile.devices, baselines);
  for (ProfileComparison& comparison : profile.comparisons) judge_profiles(profile, comparison);
  return profile;
}

}  // namespace clbench::analysis
