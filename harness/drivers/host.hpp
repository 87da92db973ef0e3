#pragma once

#include <cstdint>
#include <string>

#include "results/target.hpp"

namespace clbench::drivers {

std::string cpu_model();

/// This machine. Its name is `name` or, if that is empty, its CPU, core count and architecture.
Host this_host(const std::string& name = {});

/// What can be read of the clocks, the governor and the load, under Run::conditions's keys.
/// "throttle_events" counts from boot.
Properties host_conditions();

/// The bytes that new processes can take without swapping or passing the cgroup's limit.
std::uint64_t available_memory();

}  // namespace clbench::drivers
