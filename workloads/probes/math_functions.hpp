#pragma once

#include <string>
#include <vector>

#include "plans/scalar.hpp"

namespace clbench::workloads {

/// One set of a function's arguments.
struct MathOperands {
  double x = 0;
  double y = 0;
  int n = 0;
  Scalar type = Scalar::f32;
};

/// A built-in of OpenCL 1.2, section 6.12.2.
struct MathFunction {
  enum class Domain { any, positive, unit };  ///< of x; `unit` is (-1, 1)
  using Exact = double (*)(const MathOperands&);

  std::string name;
  /// In OpenCL C, from the reals `x` and `y`, the integer `n`, the unsigned `code`, and a pointer
  /// to a real, `part`, or to an integer, `whole`.
  std::string arguments;
  Domain domain = Domain::any;
  double ulps = 0;  ///< section 7.4's limit; infinite where it sets none
  Exact exact = nullptr;
  Exact stored = nullptr;  ///< what the function stores through its pointer, if it has one
  bool float_only = false;
};

const std::vector<MathFunction>& math_functions();

}  // namespace clbench::workloads
