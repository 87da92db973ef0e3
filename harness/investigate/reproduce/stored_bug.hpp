#pragma once

// From a failure in the database to what it takes to run it again.

#include "harness/config/settings.hpp"
#include "harness/investigate/reproduce/bug.hpp"
#include "results/signature/groups.hpp"
#include "support/error.hpp"

namespace clbench::reproduce {

Bug bug_of(const signatures::Example& example, const Policy& policy);

/// Returns the stored plan, or else what the case in the settings does on this device. Throws
/// InputError if neither can show the failure.
Recipe recipe_of(const signatures::Example& example, const config::Settings& settings,
                 const DeviceFacts& device);

/// Where to run a stored failure. What is left empty is as it was when the failure was stored.
struct RunnerChoice {
  std::string driver;
  std::string device;  ///< a type, an index or a glob of names
  std::optional<double> timeout;
  bool trace = true;
};

/// The driver is known, but does not load or lacks the device.
struct UnusableDriver : InputError {
  using InputError::InputError;
};

/// Loads the chosen driver. Throws UnusableDriver, or InputError if no driver has that name.
jobs::Runner runner_for(jobs::RunContext& context, const signatures::Example& example,
                        const config::Settings& settings, const RunnerChoice& choice = {});

/// Says in a sentence or two what the attempts show, and names the case and the driver.
std::string reproduction_words(const Reproduction& found, const signatures::Example& example,
                               const DriverBuild& driver);

}  // namespace clbench::reproduce
