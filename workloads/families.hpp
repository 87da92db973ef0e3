#pragma once

#include "workloads/workload.hpp"

// Every family, in the order in which its cases run. Each defines `Workload NAME_workload()`.
// clang-format off
#define CLBENCH_FAMILIES(FAMILY) \
  FAMILY(fill)                   \
  FAMILY(reduce)                 \
  FAMILY(matmul)                 \
  FAMILY(propagate)              \
  FAMILY(afm)                    \
  FAMILY(kernel)                 \
  FAMILY(probe)                  \
  FAMILY(feature)                \
  FAMILY(api)                    \
  FAMILY(compile)                \
  FAMILY(runtime)
// clang-format on

namespace clbench::workloads {

#define CLBENCH_DECLARE_FAMILY(name) Workload name##_workload();
CLBENCH_FAMILIES(CLBENCH_DECLARE_FAMILY)
#undef CLBENCH_DECLARE_FAMILY

}  // namespace clbench::workloads
