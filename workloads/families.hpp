#pragma once

#include "workloads/workload.hpp"

namespace clbench {

Workload fill_workload();
Workload reduce_workload();
Workload matmul_workload();
Workload propagate_workload();
Workload afm_workload();
Workload kernel_workload();
Workload probe_workload();

}  // namespace clbench
