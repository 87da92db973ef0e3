// The known bugs of runtimes: a short trace for each, which the model of the API judges.

#include "plans/trace/parse.hpp"
#include "workloads/families.hpp"
#include "workloads/known_bugs.hpp"

namespace clbench::workloads {
namespace {

std::vector<Case> runtime_cases() {
  std::vector<Case> cases;
  for (const KnownBug& bug : known_runtime_bugs()) {
    const auto open = [bug]() -> Planner {
      const bool is_invalid = bug.case_id.starts_with("runtime/invalid-");
      return [is_invalid, calls = trace::parse_listing(bug.test, bug.case_id)](
                 const DeviceFacts& device) -> Recipe {
        if (is_invalid && device.type != "cpu")
          return Skip{"an invalid call that is not refused could take the device down"};
        return calls;
      };
    };
    cases.push_back({.id = bug.case_id,
                     .family = "runtime",
                     .suites = {"runtime", "nightly"},
                     .open = open,
                     .dangerous = true});
  }
  return cases;
}

}  // namespace

Workload runtime_workload() { return {.name = "runtime", .built_in_cases = runtime_cases}; }

}  // namespace clbench::workloads
