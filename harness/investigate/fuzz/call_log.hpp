#pragma once

#include "harness/investigate/fuzz/device_log.hpp"
#include "harness/investigate/sequences/sequence.hpp"

namespace clbench::fuzz {

/// Keeps one device's summary, and the features that its sequences avoid because they lead to a
/// known bug. Any thread may use it.
class CallLog {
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
  void add(Unblamed unblamed);
  void give_up(std::string why);

  /// Two failures are one bug if they share a key.
  using Keys = std::vector<std::string>;
  /// Adds the bug, or counts a hit if it is known. Returns whether it was new.
  bool add(const Keys& keys, const Finding& finding);
  /// Returns whether the bug is known. If so, counts the hit, and avoids the features that it had
  /// this time.
  bool count_hit(const Keys& keys, const sequences::Features& features = {});

  DeviceSummary summary(const trace::DeviceInfo& device) const;

 private:
  /// Returns the position of the finding that has one of the keys, and gives it the others too.
  std::optional<std::size_t> known_by(const Keys& keys);
  void avoid_while_locked(const sequences::Features& features);

  const std::uint64_t first_seed_;
  const std::size_t most_sequences_;
  mutable std::mutex mutex_;
  std::size_t drawn_ = 0;
  std::size_t errors_in_a_row_ = 0;
  std::shared_ptr<const Avoided> avoided_ = std::make_shared<const Avoided>();
  std::map<std::string, std::size_t> positions_;  ///< of the findings, by key
  std::map<std::size_t, Avoided> forms_;          ///< the latest of each finding
  sequences::Coverage coverage_;
  DeviceSummary summary_;
};

}  // namespace clbench::fuzz
