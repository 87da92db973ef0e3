// The `compile` family times the way from source to the first finished launch, since some drivers
// generate code only then.

#include <fmt/format.h>

#include "workloads/catalogue.hpp"
#include "workloads/families.hpp"
#include "workloads/piglit/kernel_case.hpp"

namespace clbench::workloads {
namespace {

Recipe prepare_compile(const Parameters& parameters, const DeviceFacts& device) {
  const std::string& program = parameters.text("program");
  const std::string& start = parameters.text("start");
  if (start == "binary") return ApiProbe{"binary", Sampling::once_warm};
  if (start == "cold" && !device.can_start_cold())
    return Skip{"needs a kernel cache that can be emptied"};
  // The GPU's shape is our largest kernel. At this size its launch is nothing beside its build.
  Recipe recipe = program == "matmul"
                      ? planner_of(workload_called("matmul"),
                                   {{"n", std::int64_t{32}}, {"shape", std::string("gpu")}})(device)
                      : piglit::built_in_test(fmt::format("compile/{}.cl", program), device);
  if (auto* plan = std::get_if<Plan>(&recipe)) {
    plan->timed = true;
    plan->sampling = start == "cold" ? Sampling::once_cold : Sampling::once_warm;
    plan->work = {};
  }
  return recipe;
}

std::vector<Case> compile_cases() {
  std::vector<Case> cases;
  const auto add = [&](const std::string& start, const std::string& program) {
    cases.push_back({fmt::format("compile/{}/{}", start, program),
                     "compile",
                     {{"start", start}, {"program", program}},
                     {"overhead", "nightly"}});
  };
  for (const char* start : {"cold", "warm"}) {
    for (const char* program : {"tiny", "matmul", "barriers"}) add(start, program);
  }
  add("binary", "tiny");
  return cases;
}

}  // namespace

Workload compile_workload() { return {"compile", {}, {}, compile_cases, prepare_compile}; }

}  // namespace clbench::workloads
