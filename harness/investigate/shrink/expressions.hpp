#pragma once

#include "harness/investigate/shrink/syntax.hpp"

namespace clbench::shrink {

struct Expression {
  enum class Kind { atom, brackets, call, assignment, other };
  Kind kind = Kind::atom;
  Range all;
  std::vector<Expression> operands;
};

/// Visits each expression of the functions, outer ones first. An assignment's target is left out,
/// but not its indices. The first argument says whether it is a whole expression of its statement.
void for_each_expression(const Syntax& syntax,
                         const std::function<void(bool, const Expression&)>& visit);

}  // namespace clbench::shrink
