#pragma once

#include "harness/investigate/fuzz/call_log.hpp"
#include "harness/investigate/fuzz/call_tester.hpp"

namespace clbench::fuzz {

/// A sequence that did not pass in a warm worker.
struct FailedSequence {
  std::uint64_t seed = 0;
  sequences::Script script;
  CallLog::Avoided avoided;  ///< when it was generated
  Failure failure;
};

/// Shrinks the sequence, has later ones avoid what is left of it, and logs it: as nobody's fault,
/// as one more hit on a known bug, or as a new bug that new processes confirm. Returns only the
/// last.
std::optional<Finding> triage(CallTester& tester, CallLog& log, const Policy& policy,
                              const trace::DeviceInfo& device, FailedSequence failed);

}  // namespace clbench::fuzz
