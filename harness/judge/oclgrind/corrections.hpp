#pragma once

#include "harness/judge/oclgrind/llvm_c.hpp"

namespace clbench::simulator {

/// Puts right the built-in functions that Oclgrind 21.10 gets wrong. As the referee, it would
/// otherwise blame a driver that gets them right.
void correct_call(const oclgrind::WorkItem& item, const llvm::Instruction* call,
                  oclgrind::TypedValue result);

}  // namespace clbench::simulator
