#pragma once

#include "workloads/workload.hpp"

namespace clbench {

std::vector<Workload> all_workloads();

/// The cases of every workload, in the order in which they run.
std::vector<Case> built_in_cases();

/// What the case does on the device: a Skip, too, if its plan exceeds the device's memory.
/// Throws InputError for bad parameters or a bad file.
Recipe recipe_for(const Case& test, const DeviceFacts& device);

/// The bytes that a plan's buffers take on the device.
std::uint64_t device_bytes(const Plan& plan);

}  // namespace clbench
