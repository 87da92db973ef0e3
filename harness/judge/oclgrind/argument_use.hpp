#pragma once

// What a kernel's IR shows of its accesses to memory. Each answer errs on the side of "it may".

#include <vector>
#include "harness/judge/oclgrind/llvm_c.hpp"
#include "plans/simulation.hpp"

namespace clbench::simulator {

/// Follows each of the kernel's pointers to every instruction that can be given it.
std::vector<ArgumentUse> argument_uses(const llvm::Function* kernel);

/// Whether the value that one of `instructions` reads from shared memory can decide a branch, or
/// the place of an access to global memory.
bool can_steer_accesses(const std::vector<const llvm::Instruction*>& instructions);

}  // namespace clbench::simulator
