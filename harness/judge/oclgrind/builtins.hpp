#pragma once

#include "harness/judge/oclgrind/llvm_c.hpp"

namespace clbench::simulator {

/// Whether an integer of this size can hold `number`, rounded towards zero.
bool fits(double number, unsigned bytes, bool is_signed);

inline constexpr const char* unfit_conversion =
    "Conversion of a real that its integer type cannot hold";

/// How a call gives a built-in function arguments for which OpenCL C leaves the result open; or
/// null.
const char* fault_in_call(const oclgrind::WorkItem& item, const llvm::Instruction* call,
                          const oclgrind::TypedValue& result);

}  // namespace clbench::simulator
