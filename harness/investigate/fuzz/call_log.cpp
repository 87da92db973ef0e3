#include "harness/investigate/fuzz/call_log.hpp"

#include <algorithm>

namespace clbench::fuzz {

std::optional<std::uint64_t> CallLog::next_seed() {
  const std::lock_guard lock(mutex_);
  if (!summary_.stopped.empty() || drawn_ == most_sequences_) return std::nullopt;
  return seed_at(first_seed_, drawn_++);
}

std::shared_ptr<const CallLog::Avoided> CallLog::avoided() const {
  const std::lock_guard lock(mutex_);
  return avoided_;
}

void CallLog::avoid(const sequences::Features& features) {
  const std::lock_guard lock(mutex_);
  avoid_while_locked(features);
}

void CallLog::avoid_while_locked(const sequences::Features& features) {
  if (features.empty() || std::ranges::count(*avoided_, features) != 0) return;
  Avoided more = *avoided_;
  more.push_back(features);
  avoided_ = std::make_shared<const Avoided>(std::move(more));
}

void CallLog::count_sequence(const trace::Trace& calls) {
  const std::lock_guard lock(mutex_);
  count_input();
  summary_.calls += trace::api_call_count(calls);
  coverage_.add(calls);
}

std::optional<std::size_t> CallLog::known_by(const BugKeys& keys) {
  const auto known =
      std::ranges::find_if(keys, [&](const auto& key) { return positions_.contains(key); });
  if (known == keys.end()) return std::nullopt;
  const std::size_t position = positions_.at(*known);
  for (const std::string& key : keys) positions_.try_emplace(key, position);
  return position;
}

bool CallLog::add(const BugKeys& keys, const Finding& finding) {
  const std::lock_guard lock(mutex_);
  if (const auto known = known_by(keys)) {
    ++summary_.findings[*known].hits;
    return false;
  }
  for (const std::string& key : keys) positions_[key] = summary_.findings.size();
  summary_.findings.push_back(finding);
  return true;
}

bool CallLog::count_hit(const BugKeys& keys, const sequences::Features& features) {
  const std::lock_guard lock(mutex_);
  const auto known = known_by(keys);
  if (!known) return false;
  ++summary_.findings[*known].hits;
  if (features.empty()) return true;
  avoid_while_locked(features);
  // A bug that many formats have would take a shrink for each. After a few, what they all share is
  // avoided, though that may hide another bug.
  constexpr std::size_t most_forms = 6;
  Avoided& forms = forms_[*known];
  forms.push_back(features);
  if (forms.size() < most_forms) return true;
  sequences::Features shared = features;
  for (const sequences::Features& form : std::exchange(forms, {}))
    std::erase_if(shared, [&](const std::string& feature) { return !form.contains(feature); });
  avoid_while_locked(shared);
  return true;
}

DeviceSummary CallLog::summary(const trace::DeviceInfo& device) const {
  const std::lock_guard lock(mutex_);
  DeviceSummary summary = summary_;
  summary.coverage = coverage_.shares(device);
  return summary;
}

}  // namespace clbench::fuzz
