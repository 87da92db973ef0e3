#pragma once

#include <set>
#include <string>

#include "plans/plan.hpp"

namespace clbench::recording {

/// What a program's text shows of inputs that its kernels have beyond their arguments.
///
/// A compiler would know better, but the layer has only the program's own driver, and drivers do
/// not tell: PoCL reports no program-scope variables at all, and Intel counts constants among them.
/// Where the text leaves doubt, the answer is the one that leaves a launch out.
struct HiddenInputs {
  bool has_variables = false;   ///< at program scope or static, which launches can change
  bool has_constants = false;   ///< or string literals, which a driver may count as variables
  bool loads_pointers = false;  ///< a struct has a pointer member, or a pointer points to pointers
  /// Of a program with variables, the functions and kernels that never read any.
  std::set<std::string> independent_functions;
};

HiddenInputs hidden_inputs_of(const Program& program);

}  // namespace clbench::recording
