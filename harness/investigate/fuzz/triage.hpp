#pragma once

#include "harness/investigate/fuzz/device_log.hpp"

namespace clbench::fuzz {

/// Decides what a failure in a warm worker is, and logs it: as nobody's fault, as one more hit on a
/// known bug, or as a confirmed example. Returns only the last of these.
std::optional<Finding> triage(Tester& tester, DeviceLog& log, const Policy& policy, Input input,
                              Failure failure);

}  // namespace clbench::fuzz
