#pragma once

#include <string>
#include <vector>

#include "workloads/workload.hpp"

namespace clbench::workloads {

std::vector<Workload> all_workloads();

/// Throws InputError if there is none.
Workload workload_called(const std::string& name);

/// The cases of every workload, in the order in which they run.
std::vector<Case> built_in_cases();

/// Reads the files that the parameters name. Throws InputError if it cannot.
Planner planner_of(const Workload& workload, const Parameters& parameters);

}  // namespace clbench::workloads
