#pragma once

// From the model's findings in a trace to the findings that a user reads.

#include <vector>

#include "harness/judge/validate/footprints.hpp"
#include "harness/judge/validate/validation.hpp"
#include "results/failure.hpp"

namespace clbench::validate {

/// What is known besides the trace. All of it is optional.
struct Evidence {
  /// Simulates launches. Without it, whatever depends on a kernel's accesses stays a warning.
  DevicePool* pool = nullptr;
  RecordedLaunches launches;
  std::optional<Failure> failure;                ///< how the program ended
  std::vector<trace::DeviceInfo> other_devices;  ///< to warn of what would fail there
};

/// Adds the findings in one process's trace, and folds each into an earlier one of the same places.
/// Time and memory are linear in the trace's length.
void add_findings(Validation& validation, const trace::Trace& trace, const Evidence& evidence);

/// Marks the findings that the user's `[[expect]]` entries accept on this driver.
void accept_expected(Validation& validation, const Policy& policy, const std::string& driver);

}  // namespace clbench::validate
