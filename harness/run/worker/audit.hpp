#pragma once

#include "opencl/session.hpp"
#include "plans/device_facts.hpp"
#include "plans/plan.hpp"

namespace clbench::worker {

/// Holds each launch against its kernel's declaration, and launches nothing. A mistake of the
/// plan's author ends the case as an `error`, and a limit of the device as a `skip`, both in the
/// call protocol::audit_call.
void audit(opencl::Session& session, const cl::Context& context, const cl::Device& device,
           const Plan& plan, const DeviceFacts& facts);

}  // namespace clbench::worker
