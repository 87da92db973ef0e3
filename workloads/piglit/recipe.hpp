#pragma once

#include "workloads/piglit/parser.hpp"
#include "workloads/workload.hpp"

namespace clbench::workloads::piglit {

/// One plan for all the file's tests, each with buffers of its own, or a Skip.
Recipe recipe_of(const ProgramTest& file, const DeviceFacts& device);

}  // namespace clbench::workloads::piglit
