#pragma once

#include <optional>
#include <string>

#include "plans/plan.hpp"

namespace clbench::repro {

/// Whether a C program can run the plan with nothing but OpenCL.
bool stands_alone(const Plan& plan);

/// repro.c: it runs `plan`, and exits non-zero if that fails in any way, a write into a guard zone
/// included, or if a value that was bad in `failure` is still bad. `id` is the signature's.
std::string c_program(const std::string& id, const Plan& plan, const Failure& failure,
                      const Target& target, double timeout_seconds);

/// The status of a run in which repro.c exited so. Empty if it could not run at all.
std::optional<Status> status_of_repro_exit(int exit_code);

/// What `cc` needs to link that program for this driver.
const char* link_flags(const DriverBuild& driver);

}  // namespace clbench::repro
