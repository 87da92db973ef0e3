#pragma once

// Deciding whose fault it is. This does no I/O.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/capture/recording/recording.hpp"
#include "results/result.hpp"
#include "results/setup_finding.hpp"

namespace clbench::diagnose {

enum class Party { setup, program, driver, undecided, none };

/// What the steps have found so far.
struct Evidence {
  std::vector<setup::Finding> setup;
  bool gpu_is_unusable = false;  ///< The machine has a GPU, and the loader offers none.
  /// How the program ended when it was not recorded, if that was a failure.
  std::string plain_failure;
  std::optional<recording::Summary> recorded;
  std::vector<std::string> misuses;  ///< Errors in its calls after which a driver may do anything.
  std::vector<std::string>
      invalid_calls;  ///< Those that a driver refuses, and a program may survive.
  std::string
      unfound_header;  ///< A build missed this file, although an -I option named its folder.
  std::vector<Result> results;  ///< of the replay
  bool is_complete = false;     ///< The replay ran every case.
  std::string install_pocl;     ///< The command that installs PoCL on this machine.
  std::string obstacle;         ///< Why a step could not be made or finished, as a sentence.
};

struct Conclusion {
  Party party = Party::undecided;
  std::vector<std::string> reasons;  ///< whole sentences
  std::vector<std::string> advice;   ///< whole sentences
  std::optional<std::size_t>
      blamed;  ///< A result of the blamed driver, which shows its fault if it failed.
};

/// Whether the set-up alone accounts for the trouble, so that no further step is needed.
bool setup_is_at_fault(const Evidence& evidence);

/// Returns the platform and the version of the driver of a row.
std::string name_of_driver(const Result& result);

bool is_recorded_driver(const DriverBuild& driver, const recording::RecordedDevice& recorded);

/// Returns the cases about which other drivers could tell more than the program's own has: the one
/// that shows a fault, or else all that were not wholly checked.
std::set<std::string> cases_to_compare(const Evidence& evidence);

/// Returns the command that installs a driver of another make than the recording's.
std::string command_for_second_driver(const Evidence& evidence);

Conclusion conclude(const Evidence& evidence);

}  // namespace clbench::diagnose
