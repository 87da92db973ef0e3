#pragma once

#include "harness/investigate/repro/c_script.hpp"
#include "plans/plan.hpp"

namespace clbench::repro {

/// Lowers a plan that calls no library to the calls that a worker makes for it. The notes check the
/// guard zones, and the values that were bad in `failure`.
CScript script_of(const Plan& plan, const Failure& failure);

}  // namespace clbench::repro
