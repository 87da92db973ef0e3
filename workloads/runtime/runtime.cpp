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
      return [calls = trace::parse_listing(bug.test, bug.case_id)](const DeviceFacts&) -> Recipe {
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
