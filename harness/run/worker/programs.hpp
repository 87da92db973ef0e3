#pragma once

#include "opencl/session.hpp"
#include "plans/plan.hpp"

namespace clbench::worker {

/// Builds source, SPIR-V or a binary, or compiles and links units. Throws CaseEnded.
cl::Program build_program(opencl::Session& session, const cl::Context& context,
                          const cl::Device& device, const Program& program);

}  // namespace clbench::worker
