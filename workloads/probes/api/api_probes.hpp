#pragma once

#include <string>

#include "opencl/session.hpp"
#include "plans/device_facts.hpp"

namespace clbench::workloads {

struct ProbeContext {
  opencl::Session& session;
  cl::Platform platform;
  cl::Device device;
  const DeviceFacts& facts;
};

/// Runs the ApiProbe called `name`, which may write in the working folder. Returns its finding:
/// behaviour that is allowed but bites, or nothing. Throws CaseEnded to fail or to skip.
std::string run_api_probe(const std::string& name, const ProbeContext& context);

}  // namespace clbench::workloads
