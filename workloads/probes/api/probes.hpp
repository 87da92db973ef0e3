#pragma once

// Each probe behaves as run_api_probe says.

#include "workloads/probes/api/api_probes.hpp"

namespace clbench::workloads::probes {

std::string versions(const ProbeContext& probe);
std::string profiling_clock(const ProbeContext& probe);
std::string work_groups(const ProbeContext& probe);
std::string out_of_order(const ProbeContext& probe);

std::string include_plain(const ProbeContext& probe);
std::string include_quoted(const ProbeContext& probe);
std::string include_with_space(const ProbeContext& probe);
std::string include_non_ascii(const ProbeContext& probe);

std::string binary_reload(const ProbeContext& probe);
std::string binary_on_several_devices(const ProbeContext& probe);
std::string binary_from_binary(const ProbeContext& probe);

std::string context_callback(const ProbeContext& probe);
std::string build_callback(const ProbeContext& probe);
std::string build_warning(const ProbeContext& probe);
std::string event_callback(const ProbeContext& probe);
std::string destructor_callback(const ProbeContext& probe);

std::string command_buffers(const ProbeContext& probe);

/// What `versions` finds in versions that are each major * 10 + minor.
std::string version_finding(int library, int platform, int device);

}  // namespace clbench::workloads::probes
