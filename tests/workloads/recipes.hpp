#pragma once

#include <optional>
#include "plans/device_limits.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/judge.hpp"

namespace clbench::testing {

/// A case with no `open` of its own stands for its family with its parameters.
inline Recipe recipe_for(const Case& test, const DeviceFacts& device) {
  const Planner planner =
      test.open ? test.open()
                : workloads::planner_of(workloads::workload_called(test.family), test.parameters);
  return within_limits(planner(device), device);
}

inline std::optional<Mismatch> verdict_of(const Plan& plan, const Outputs& outputs) {
  const workloads::Judge judge(plan);
  return judge.compare(outputs, judge.reference());
}

}  // namespace clbench::testing
