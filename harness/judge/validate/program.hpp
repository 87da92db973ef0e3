#pragma once

// Validates a recording or a whole program, with everything that this takes.

#include <filesystem>
#include <string>
#include <vector>

#include "harness/capture/program/record.hpp"
#include "harness/config/settings.hpp"
#include "harness/judge/validate/validation.hpp"

namespace clbench::validate {

struct Options {
  /// Each names a driver, or a recording from another machine, whose devices get warnings too.
  std::vector<std::string> portable_to;
  std::string driver;  ///< the name that the `driver` of an `[[expect]]` entry must match
  bool ends_deadlocks =
      true;  ///< a program that has long waited for a user event that nothing sets
};

// No other Supervisor may be alive during these calls.

/// Throws InputError if the file is damaged, or holds no calls.
Validation validate_recording(const std::filesystem::path& file, const config::Settings& settings,
                              const Options& options = {});

/// Runs the program once, watches the host's own accesses too, and validates that. The recording is
/// kept only if the request names a file. Throws InputError as `record_program` does, and if the
/// program makes no call.
Validation validate_program(recording::RecordRequest request, const config::Settings& settings,
                            Options options = {});

}  // namespace clbench::validate
