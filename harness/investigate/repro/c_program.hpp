#pragma once

#include <optional>
#include <string>

#include "harness/investigate/repro/c_script.hpp"
#include "plans/plan.hpp"

namespace clbench::repro {

/// Whether a C program can run the plan with nothing but OpenCL.
bool stands_alone(const Plan& plan);

/// Returns the text of repro.c, which makes the script's calls, and exits non-zero if one of them
/// or of its checks fails. `id` is the signature's. It may add to the script's files.
std::string c_program(const std::string& id, CScript& script, const Target& target,
                      double timeout_seconds);

/// Returns the status of a run in which repro.c exited so, or nothing if it could not run at all.
std::optional<Status> status_of_repro_exit(int exit_code);

/// Returns what `cc` needs to link that program for this driver.
const char* link_flags(const DriverBuild& driver);

}  // namespace clbench::repro
