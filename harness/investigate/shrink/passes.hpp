#pragma once

#include "harness/investigate/shrink/reducer.hpp"
#include "harness/investigate/shrink/syntax.hpp"
#include "plans/plan.hpp"

namespace clbench::shrink {

/// One way to make a plan smaller. The plan has one program, and at most one launch.
struct Change {
  std::vector<Edit> edits;
  std::function<void(Plan&)> to_launch;
};

using Changes = std::vector<Change>;

/// Returns the passes below, in the order in which they are run.
Passes<Plan> plan_passes();

// In statement_passes.cpp.
Changes remove_unused(const Plan& plan, const Syntax& syntax);
Changes remove_statements(const Plan& plan, const Syntax& syntax);
Changes unwrap_statements(const Plan& plan, const Syntax& syntax);
Changes remove_braces(const Plan& plan, const Syntax& syntax);
Changes join_declarations(const Plan& plan, const Syntax& syntax);
Changes inline_functions(const Plan& plan, const Syntax& syntax);

// In expression_passes.cpp.
Changes flatten_expressions(const Plan& plan, const Syntax& syntax);
Changes simplify_expressions(const Plan& plan, const Syntax& syntax);
Changes remove_noise(const Plan& plan, const Syntax& syntax);
Changes lower_numbers(const Plan& plan, const Syntax& syntax);

// In name_passes.cpp.
Changes expand_typedefs(const Plan& plan, const Syntax& syntax);
Changes inline_variables(const Plan& plan, const Syntax& syntax);
Changes merge_variables(const Plan& plan, const Syntax& syntax);
Changes shorten_names(const Plan& plan, const Syntax& syntax);

// In launch_passes.cpp.
Changes shrink_work(const Plan& plan, const Syntax& syntax);
Changes shrink_data(const Plan& plan, const Syntax& syntax);
Changes remove_parameters(const Plan& plan, const Syntax& syntax);

/// The name of the plan's kernel; empty if it has no launch.
std::string kernel_in(const Plan& plan);

/// Drops the buffers that no argument names.
void remove_idle_buffers(Plan& plan);

}  // namespace clbench::shrink
