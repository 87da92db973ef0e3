#include "harness/investigate/fuzz/ledger.hpp"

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

/// The first is the user's own, so that a finding's seed finds it again at once. The others are
/// unlike those of the next seed, and small enough for any reader of JSON.
std::uint64_t seed_at(std::uint64_t first, std::uint64_t index) {
  return index == 0 ? first : random_bits(first, index) >> 16;
}

std::size_t length_of(const generator::Kernel& kernel) {
  return kernel.plan.programs.at(0).source.size();
}

auto with_id(auto& findings, const std::string& signature) {
  return std::ranges::find(findings, signature,
                           [](const Finding& one) { return one.signature.id; });
}

}  // namespace

std::optional<Draw> Ledger::next() {
  std::unique_lock lock(mutex_);
  if (!tally_.given_up.empty() || drawn_ == most_kernels_) return std::nullopt;
  std::size_t rung = 0;
  generator::Constructs shunned;
  for (const Finding& finding : tally_.findings) {
    if (!is_common(finding, drawn_)) continue;
    rung = std::max(rung, ground_.rung_of(finding.cure));
    if (!finding.cure.construct.empty()) shunned.insert(finding.cure.construct);
  }
  ++drawn_;

  constexpr int most_seeds = 2000;
  std::string lack;
  for (int tries = 0; tries < most_seeds; ++tries) {
    const std::uint64_t seed = seed_at(first_seed_, seeds_++);
    lock.unlock();
    generator::Kernel kernel = generator::generate(seed);
    const Recipe recipe =
        within_limits(generator::recipe_on(kernel, ground_.facts()), ground_.facts());
    const bool is_shunned = tries < 100 && std::ranges::find_first_of(kernel.constructs, shunned) !=
                                               kernel.constructs.end();
    if (const auto* skip = std::get_if<Skip>(&recipe)) {
      lack = skip->reason;
    } else if (!is_shunned) {
      return Draw{std::move(kernel), rung};
    }
    lock.lock();
  }
  tally_.given_up = "every kernel " + lack;
  return std::nullopt;
}

void Ledger::count_kernel() {
  const std::lock_guard lock(mutex_);
  ++tally_.kernels;
  errors_in_a_row_ = 0;
}

void Ledger::add(Doubted doubted) {
  constexpr std::size_t most_errors_in_a_row = 10;
  const std::lock_guard lock(mutex_);
  if (doubted.doubt == Doubt::error && ++errors_in_a_row_ == most_errors_in_a_row)
    tally_.given_up = doubted.detail;
  tally_.doubted.push_back(std::move(doubted));
}

void Ledger::give_up(std::string why) {
  const std::lock_guard lock(mutex_);
  tally_.given_up = std::move(why);
}

bool Ledger::count_hit(const std::string& signature, const generator::Kernel& kernel) {
  const std::lock_guard lock(mutex_);
  const auto known = with_id(tally_.findings, signature);
  if (known == tally_.findings.end() || 3 * length_of(kernel) < 2 * length_of(known->kernel))
    return false;
  ++known->hits;
  return true;
}

std::optional<Cure> Ledger::cure_of(const std::string& signature) const {
  const std::lock_guard lock(mutex_);
  const auto known = with_id(tally_.findings, signature);
  return known == tally_.findings.end() ? std::nullopt : std::optional(known->cure);
}

bool Ledger::knows_a_hang() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(
      tally_.findings, [](const Finding& one) { return one.result.status == Status::timeout; });
}

generator::Constructs Ledger::suspects() const {
  const std::lock_guard lock(mutex_);
  generator::Constructs constructs;
  for (const Finding& finding : tally_.findings) constructs.insert(finding.cure.construct);
  constructs.erase("");
  return constructs;
}

bool Ledger::add(const Finding& finding) {
  const std::lock_guard lock(mutex_);
  const auto known = with_id(tally_.findings, finding.signature.id);
  if (known == tally_.findings.end()) {
    tally_.findings.push_back(finding);
    return true;
  }
  const std::size_t hits = known->hits + 1;
  const bool smaller = length_of(finding.kernel) < length_of(known->kernel);
  if (smaller) *known = finding;
  known->hits = hits;
  return smaller;
}

Tally Ledger::tally() const {
  const std::lock_guard lock(mutex_);
  return tally_;
}

}  // namespace clbench::fuzz
