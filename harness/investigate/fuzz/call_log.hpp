#pragma once

#include "harness/investigate/fuzz/bug_keys.hpp"
#include "harness/investigate/fuzz/search_log.hpp"
#include "harness/investigate/sequences/sequence.hpp"

namespace clbench::fuzz {

/// Keeps the bugs of one device's calls, and the features that its sequences avoid because they
/// lead to one.
class CallLog : public SearchLog {
 public:
  using Avoided = std::vector<sequences::Features>;

  CallLog(std::uint64_t first_seed, std::size_t most_sequences)
      : first_seed_(first_seed), most_sequences_(most_sequences) {}

  /// Returns nothing once the search on this device is over.
  std::optional<std::uint64_t> next_seed();
  std::shared_ptr<const Avoided> avoided() const;
  /// Does nothing for an empty set, which every sequence has.
  void avoid(const sequences::Features& features);

  void count_sequence(const trace::Trace& calls);

  /// Adds the bug, or counts a hit if it is known. Returns whether it was new.
  bool add(const BugKeys& keys, const Finding& finding);
  using SearchLog::add;
  /// Returns whether the bug is known. If so, counts the hit, and avoids the features that it had
  /// this time.
  bool count_hit(const BugKeys& keys, const sequences::Features& features = {});

  /// The summary, with how much of what the device offers has been reached.
  DeviceSummary summary(const trace::DeviceInfo& device) const;

 private:
  /// Returns the position of the finding that has one of the keys, and gives it the others too.
  std::optional<std::size_t> known_by(const BugKeys& keys);
  void avoid_while_locked(const sequences::Features& features);

  const std::uint64_t first_seed_;
  const std::size_t most_sequences_;
  std::size_t drawn_ = 0;
  std::shared_ptr<const Avoided> avoided_ = std::make_shared<const Avoided>();
  std::map<std::string, std::size_t> positions_;  ///< of the findings, by key
  std::map<std::size_t, Avoided> forms_;          ///< the latest of each finding
  sequences::Coverage coverage_;
};

}  // namespace clbench::fuzz
