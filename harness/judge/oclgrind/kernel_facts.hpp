#pragma once

#include "harness/judge/oclgrind/llvm_c.hpp"
#include "plans/simulation.hpp"

namespace clbench::simulator {

/// Reads the IR of the kernel and of every function that it can reach. `depends_on_group` is set
/// whether or not the size of the work-groups is open.
KernelFacts facts_of(const llvm::Function* kernel);

}  // namespace clbench::simulator
