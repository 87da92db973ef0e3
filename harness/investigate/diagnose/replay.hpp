#pragma once

#include <filesystem>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/capture/recording/recording.hpp"
#include "harness/config/settings.hpp"
#include "results/result.hpp"
#include "results/run.hpp"

namespace clbench::diagnose {

/// Returns the settings with only the drivers that are the recording's. If none is, it returns them
/// as they are.
config::Settings with_own_driver(config::Settings settings, const recording::RecordedDevice& own);

/// Replays a recording in parts, and keeps the latest rows of each case.
class Replayer {
 public:
  Replayer(const std::filesystem::path& recording, std::filesystem::path database)
      : recording_(absolute(recording)), database_(std::move(database)) {}

  /// Replays these cases, or all if there are none. The rows that are finished are kept even if it
  /// throws supervisor::Interrupted.
  void replay(const std::set<std::string>& cases, const config::Settings& settings,
              std::ostream& log);

  const std::vector<Result>& results() const { return results_; }
  /// The run in the database that holds the rows of a case.
  RunId run_of(const std::string& case_id) const { return runs_.at(case_id); }

 private:
  void take_rows(const std::string& label, bool is_whole);

  std::filesystem::path recording_;
  std::filesystem::path database_;
  std::vector<Result> results_;
  std::map<std::string, RunId> runs_;
};

}  // namespace clbench::diagnose
