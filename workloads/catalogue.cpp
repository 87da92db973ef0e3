#include "workloads/catalogue.hpp"

#include <string>
#include <vector>

#include "support/file.hpp"
#include "workloads/families.hpp"

namespace clbench::workloads {

std::vector<Workload> all_workloads() {
#define CLBENCH_MAKE_FAMILY(name) name##_workload(),
  return {CLBENCH_FAMILIES(CLBENCH_MAKE_FAMILY)};
#undef CLBENCH_MAKE_FAMILY
}

Workload workload_called(const std::string& name) {
  for (Workload& workload : all_workloads()) {
    if (workload.name == name) return std::move(workload);
  }
  throw InputError("no workload is called " + name);
}

std::vector<Case> built_in_cases() {
  std::vector<Case> cases;
  for (const Workload& workload : all_workloads()) {
    for (Case& test : workload.built_in_cases()) {
      if (!test.open) {
        test.open = [workload, given = test.parameters] { return planner_of(workload, given); };
      }
      cases.push_back(std::move(test));
    }
  }
  return cases;
}

Planner planner_of(const Workload& workload, const Parameters& parameters) {
  Parameters::Map values = parameters.values();
  for (const std::string& key : workload.file_keys) {
    if (parameters.has(key)) values[key + ".text"] = read_text(parameters.text(key));
  }
  return std::bind_front(workload.prepare, Parameters(std::move(values)));
}

}  // namespace clbench::workloads
