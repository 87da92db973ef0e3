#include "harness/investigate/fuzz/device_log.hpp"

#include <algorithm>

#include "plans/device_limits.hpp"

namespace clbench::fuzz {
namespace {

/// A bug is avoided only for as long as it is over its share, since what avoids it can hide other
/// bugs too. A hang costs as much time as dozens of kernels.
bool is_common(const Finding& finding, std::size_t kernels) {
  const std::size_t kernels_for_a_hit = finding.result.status == Status::timeout ? 300 : 25;
  return finding.hits > 1 && finding.hits * kernels_for_a_hit > kernels;
}

std::size_t length_of(const generator::Kernel& kernel) {
  return kernel.plan.programs.at(0).source.size();
}

auto with_id(auto& findings, const std::string& signature) {
  return std::ranges::find(findings, signature,
                           [](const Finding& one) { return one.signature.id; });
}

}  // namespace

std::optional<Input> DeviceLog::next() {
  std::unique_lock lock(mutex_);
  if (!summary_.stopped.empty() || drawn_ == most_kernels_) return std::nullopt;
  std::size_t settings = 0;
  generator::Constructs avoided;
  for (const Finding& finding : summary_.findings) {
    if (!is_common(finding, drawn_)) continue;
    settings = std::max(settings, device_.settings_for(finding.cure));
    if (!finding.cure.construct.empty()) avoided.insert(finding.cure.construct);
  }
  ++drawn_;

  constexpr int most_seeds = 2000;
  std::string lack;
  for (int tries = 0; tries < most_seeds; ++tries) {
    const std::uint64_t seed = seed_at(first_seed_, seeds_++);
    lock.unlock();
    generator::Kernel kernel = generator::generate(seed);
    const Recipe recipe =
        within_limits(generator::recipe_on(kernel, device_.facts()), device_.facts());
    const bool is_avoided = tries < 100 && std::ranges::find_first_of(kernel.constructs, avoided) !=
                                               kernel.constructs.end();
    if (const auto* skip = std::get_if<Skip>(&recipe)) {
      lack = skip->reason;
    } else if (!is_avoided) {
      return Input{std::move(kernel), settings};
    }
    lock.lock();
  }
  summary_.stopped = "every kernel " + lack;
  return std::nullopt;
}

void DeviceLog::count_kernel() {
  const std::lock_guard lock(mutex_);
  count_input();
}

bool DeviceLog::count_hit(const std::string& signature, const generator::Kernel& kernel) {
  const std::lock_guard lock(mutex_);
  const auto known = with_id(summary_.findings, signature);
  if (known == summary_.findings.end() || 3 * length_of(kernel) < 2 * length_of(known->kernel))
    return false;
  ++known->hits;
  return true;
}

std::optional<Cure> DeviceLog::cure_of(const std::string& signature) const {
  const std::lock_guard lock(mutex_);
  const auto known = with_id(summary_.findings, signature);
  return known == summary_.findings.end() ? std::nullopt : std::optional(known->cure);
}

bool DeviceLog::knows_a_hang() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(
      summary_.findings, [](const Finding& one) { return one.result.status == Status::timeout; });
}

generator::Constructs DeviceLog::suspects() const {
  const std::lock_guard lock(mutex_);
  generator::Constructs constructs;
  for (const Finding& finding : summary_.findings) constructs.insert(finding.cure.construct);
  constructs.erase("");
  return constructs;
}

bool DeviceLog::add(const Finding& finding) {
  const std::lock_guard lock(mutex_);
  const auto known = with_id(summary_.findings, finding.signature.id);
  if (known == summary_.findings.end()) {
    summary_.findings.push_back(finding);
    return true;
  }
  const std::size_t hits = known->hits + 1;
  const bool smaller = length_of(finding.kernel) < length_of(known->kernel);
  if (smaller) *known = finding;
  known->hits = hits;
  return smaller;
}

}  // namespace clbench::fuzz
