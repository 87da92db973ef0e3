// What can be read from a source's tokens, before preprocessing. These functions only propose an
// edit, which a compiler then checks, or rule something out where no compiler can be asked.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include "plans/plan.hpp"

namespace clbench::referee {

/// Returns the program with every barrier fencing both memories, or nothing if it has no barrier.
std::optional<Program> with_full_fences(Program program);

/// Returns the program with every real literal a float if its options ask for that, since Oclgrind
/// drops -cl-single-precision-constant.
Program with_literals_as_built(Program program);

/// Whether some word of the source or of its options holds one of `parts`. It is also true of a
/// program that has no source.
bool may_mention(Program program, std::initializer_list<std::string_view> parts);

bool has_real_literal(Program program);

/// Whether the program's results may change with the size of its work-groups.
bool may_use_work_groups(const Program& program);

}  // namespace clbench::referee
