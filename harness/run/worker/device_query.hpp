#pragma once

#include "harness/run/protocol/protocol.hpp"
#include "opencl/session.hpp"

namespace clbench::worker {

/// Loads the driver, and describes every device of every platform that it offers.
protocol::Listing list_devices(opencl::Session& session, const std::string& library);

/// The device at this index of a Listing. Throws CaseEnded if it has gone.
cl::Device device_at(opencl::Session& session, int index);

}  // namespace clbench::worker
