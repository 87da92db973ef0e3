#pragma once

#include <string>
#include <vector>

#include "harness/run/drivers/driver.hpp"
#include "results/run.hpp"

namespace clbench::matrix {

/// The selecting flags. Values of one flag add up, and different flags intersect.
struct Selection {
  std::string suite;
  std::vector<std::string> cases;    ///< globs
  std::vector<std::string> drivers;  ///< names
  std::vector<std::string> devices;  ///< types, indices or globs of names

  bool is_smoke() const { return suite == "smoke" || (suite.empty() && cases.empty()); }
};

/// Whether a value of `--device` names the device.
bool device_matches(const std::string& choice, const Device& device);

/// The flags in one spelling, whatever their order, by which shards know each other.
std::string canonical_text(const Selection& selection);

// Each of these throws InputError, with a suggestion, for a value that matches nothing.

std::vector<Case> selected_cases(const std::vector<Case>& cases, const Selection& selection);
std::vector<drivers::Driver> selected_drivers(std::vector<drivers::Driver> drivers,
                                              const Selection& selection);
void require_devices(const std::vector<drivers::Driver>& drivers, const Selection& selection);

/// What each selected device is to run.
std::vector<Request> requests_for(const std::vector<drivers::Driver>& drivers,
                                  const std::vector<Case>& cases, const Selection& selection);

/// What the drivers that the user named, and that did not load, would have run.
std::vector<UnmetRequest> unmet_requests_for(const std::vector<drivers::Driver>& drivers,
                                             const std::vector<Case>& cases);

}  // namespace clbench::matrix
