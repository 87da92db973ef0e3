#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clbench::workloads {

/// What the last lines of a file in kernels/known-bugs or workloads/runtime/bugs say of it.
struct KnownBug {
  std::string case_id;
  std::string_view test;  ///< the file without those lines, so that they are in no fingerprint
  std::vector<std::string> fails_on;  ///< as in "PoCL 7.1"
  std::vector<std::string> passes_on;
  std::vector<std::string> signatures;  ///< that do not depend on the case or on a driver's build
  std::string workaround;
  std::string report;
  bool may_be_refused = false;  ///< The specification lets a driver answer it with an error.

  /// Whether `passes_on` names this version of this platform.
  bool spares(const std::string& platform, const std::string& driver_version) const;
};

std::vector<KnownBug> known_kernel_bugs();
std::vector<KnownBug> known_runtime_bugs();
/// Returns those of both kinds.
std::vector<KnownBug> known_bugs();

}  // namespace clbench::workloads
