#pragma once

// One `bench fuzz`, from its drivers to its stored run and its files.

#include "harness/config/settings.hpp"
#include "harness/investigate/fuzz/campaign.hpp"
#include "harness/investigate/fuzz/report.hpp"
#include "harness/investigate/shrink/stored_failure.hpp"
#include "harness/run/matrix/selection.hpp"

namespace clbench::fuzz {

struct FuzzRequest {
  CampaignOptions campaign;
  matrix::Selection selection;
  std::string label;
  std::filesystem::path database;
  std::filesystem::path folder;                 ///< for the findings' files
  std::optional<shrink::ShrinkOptions> shrink;  ///< nothing to leave findings as they are
};

/// Runs the campaign, and stores each finding as it comes. History and the gate's baselines leave
/// the run out, since its cases never come again. Throws InputError if no device can be fuzzed.
FuzzReport run_fuzz(const FuzzRequest& request, const config::Settings& settings, std::ostream& log,
                    bool log_is_terminal);

/// Returns the calls of the seed's sequence for the first selected device, one on each line.
std::string sequence_text(const FuzzRequest& request, const config::Settings& settings,
                          std::ostream& log);

/// Returns the kernel in piglit's format.
std::string test_text(const generator::Kernel& kernel, std::vector<std::string> remarks);

}  // namespace clbench::fuzz
