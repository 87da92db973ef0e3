#pragma once

// The probes of what kernels do. They are plans, so they get guard zones and reproducers.

#include "workloads/workload.hpp"

namespace clbench::workloads {

Recipe struct_arguments_probe(const DeviceFacts& device);
Recipe chunked_fill_probe(const DeviceFacts& device);
Recipe wide_stencil_probe(const DeviceFacts& device);

/// "sin", and for a function that takes a pointer "modf/global", "modf/local" and "modf/private".
std::vector<std::string> math_probe_names();
/// A program that calls this one built-in and no other.
Recipe math_probe(const std::string& name, const DeviceFacts& device);

}  // namespace clbench::workloads
