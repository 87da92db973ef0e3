#pragma once

// Where a recorded program's time goes on each device, and what accounts for a difference.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "results/analysis/comparison.hpp"
#include "results/profile_rounds.hpp"

namespace clbench::analysis {

struct DeviceProfile {
  Result result;
  std::optional<double> time_ns;  ///< of the median round; empty unless the replay was whole
  /// These are the median round's, so they add up to `time_ns`. The longest is first.
  std::vector<ProfileEntry> entries;
  std::vector<EntryRounds> rounds;

  /// Returns the entries of one kind as a single one, which has no name.
  ProfileEntry total(EntryKind kind) const;
};

/// How much longer an entry takes on one device than on another, by their paired rounds.
struct EntryChange {
  EntryKind kind = EntryKind::call;
  std::string name;  ///< empty for all the entries of the kind together
  double difference_ns = 0;
  double low_ns = 0;
  double high_ns = 0;
  double share = 0;  ///< of the whole's difference; negative if the entry works against that
};

struct ProfileComparison {
  std::size_t baseline = 0;  ///< an index into ProgramProfile::devices, like `other`
  std::size_t other = 0;
  Change change = Change::incomparable;
  std::optional<stats::Estimate> estimate;  ///< of the other's time over the baseline's
  std::string explanation;                  ///< why it is incomparable or inconclusive
  /// If the whole is slower or faster, these are the entries that make at least a twentieth of the
  /// difference and whose intervals exclude zero. The largest share is first.
  std::vector<EntryChange> entries;
  std::vector<EntryChange> kinds;  ///< likewise
};

struct ProgramProfile {
  std::vector<DeviceProfile> devices;
  std::vector<ProfileComparison> comparisons;
  double threshold = 0;
};

/// Takes the results of one case that times a recording, read with their files. Each is compared
/// with its driver's pinned baseline in `baselines`, or else with the first that has a time, if the
/// two were timed in alternating rounds.
ProgramProfile program_profile(std::vector<Result> results, const Properties& baselines,
                               double threshold);

}  // namespace clbench::analysis
