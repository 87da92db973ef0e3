#pragma once

#include "workloads/check.hpp"
#include "workloads/propagate/experiment.hpp"

namespace clbench::workloads::xray {

/// What rounding can do to an intensity, as a fraction of the brightest.
double relative_tolerance(const Experiment& experiment, Scalar type);

/// Checks every pixel of the buffer "intensity". The parameters are the case's, and the `kernel`
/// that writes it.
std::unique_ptr<Check> intensity_check(const Parameters& parameters, const Plan& plan);

}  // namespace clbench::workloads::xray
