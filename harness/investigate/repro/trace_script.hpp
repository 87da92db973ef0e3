#pragma once

#include "harness/investigate/repro/c_script.hpp"

namespace clbench::repro {

/// Whether a C program can make all of the trace's calls.
bool stands_alone(const trace::Trace& calls);

/// Returns the trace's calls, with a check for each thing that the model predicts of them.
CScript script_of(const trace::Trace& calls);

}  // namespace clbench::repro
