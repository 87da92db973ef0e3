#pragma once

// Launches of a trace as plans, which the simulator can run.

#include <optional>
#include <string>

#include "harness/judge/model/state.hpp"
#include "plans/plan.hpp"

namespace clbench::validate {

bool is_launch(const trace::Call& call);

/// Returns the whole source of a program, or an empty string if it was not made from source.
std::string source_text(const model::State& state, trace::Object program);

/// Returns the launch as it would be made in this state, with zeros in a buffer of its own for each
/// argument. Returns nothing if there is no source, or an argument that no plan can hold.
std::optional<Plan> plan_of_launch(const model::State& state, const trace::Call& call);

/// Whether `recorded` has the call's kernel, work sizes and values.
bool is_same_launch(const model::State& state, const trace::Call& call, const Plan& recorded);

}  // namespace clbench::validate
