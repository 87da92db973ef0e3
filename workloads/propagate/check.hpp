#pragma once

#include "workloads/plan.hpp"
#include "workloads/propagate/experiment.hpp"

namespace clbench::xray {

/// What rounding can do to an intensity, as a fraction of the brightest.
double relative_tolerance(const Experiment& experiment, Scalar type);

/// Checks every pixel of `intensity`, which `kernel` writes.
Check intensity_check(const Experiment& experiment, Scalar type, BufferId intensity,
                      const std::string& kernel);

}  // namespace clbench::xray
