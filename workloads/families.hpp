#pragma once

#include "workloads/workload.hpp"

namespace clbench {

Workload fill_workload();

}  // namespace clbench
