#pragma once

#include "harness/worker/protocol.hpp"
#include "opencl/session.hpp"

namespace clbench {

/// Loads the driver, and describes every device of every platform that it offers.
Listing list_devices(Session& session, const std::string& library);

/// The device at this index of a Listing. Throws CaseEnded if it has gone.
cl::Device device_at(Session& session, int index);

}  // namespace clbench
