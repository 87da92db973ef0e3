// A kernel cache for a driver that has none, so that each round of each launch of a large program
// need not compile all of it. It lies where a driver's own would, and is lent and kept likewise.
#pragma once

#include <string>

#include "opencl/session.hpp"
#include "plans/device_facts.hpp"
#include "plans/plan.hpp"

namespace clbench::worker {

/// Whether the driver is known to compile a source anew in every process.
bool lacks_kernel_cache(const DeviceFacts& device);

/// Returns the program as built from its cached binary, or null if there is none that loads.
cl::Program cached_program(opencl::Session& session, const cl::Context& context,
                           const cl::Device& device, const std::string& fingerprint,
                           const Program& program);

/// Leaves the binary of a built program in the cache, unless it is there.
void cache_binary(opencl::Session& session, const std::string& fingerprint,
                  const cl::Program& built);

}  // namespace clbench::worker
