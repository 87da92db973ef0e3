#pragma once

#include "results/stats/verdict.hpp"
#include "results/store/store.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clbench::analysis {

/// One result beside its pinned baseline's.
struct PinnedNight {
  std::vector<double> rounds;  ///< the logarithms of its time over the baseline's; never empty
  std::shared_ptr<const Target> baseline;
  std::string work;  ///< both fingerprints and clocks

  /// Nights have comparable ratios if these are equal. The host does not count.
  std::string comparison_key() const;
};

/// A case's time over that of its driver's pinned baseline, in one run.
struct BaselineRatio {
  std::string case_id;
  std::string driver;
  Device device;
  std::string baseline;
  stats::Estimate estimate;
  bool slower = false;  ///< by more than the threshold
  bool first = false;   ///< this run sets the ratio that later ones are held to
};

/// The ratio of one night. It is `slower` only if that night's own rounds show it.
BaselineRatio ratio_to_baseline(const Result& result, const PinnedNight& night, double threshold,
                                double alpha);

/// Which driver was pinned for which, in every run of a database.
class Baselines {
 public:
  explicit Baselines(const store::Store& store);

  /// The name of the driver's baseline in that run, or "".
  std::string of(RunId run, const std::string& driver) const;
  /// Whether the driver was there only as another's baseline. Its times then show only the host.
  bool is_only_baseline(RunId run, const std::string& driver) const;
  /// The result's rounds beside its baseline's; empty unless the two were timed together.
  std::optional<PinnedNight> night_of(const store::RunResult& row) const;

 private:
  const store::Store& store_;
  std::map<RunId, Properties> by_run_;
  std::set<DeviceKey> devices_;
};

}  // namespace clbench::analysis
