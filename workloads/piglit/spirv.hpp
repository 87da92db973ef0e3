#pragma once

#include <filesystem>

#include "plans/plan.hpp"
#include "workloads/piglit/entries.hpp"

namespace clbench::workloads::piglit {

/// Throws InputError unless the file is a whole module with an OpenCL kernel. Drivers need not
/// check one, so their crash on anything else would be no bug.
std::string read_spirv(const std::filesystem::path& file);

std::vector<std::string> spirv_kernels(std::string_view module);

/// Reads `spec_constant: ID TYPE VALUE`, and holds it against the module. Throws LineError.
void add_spec_constant(const Entry& entry, Program& program);

}  // namespace clbench::workloads::piglit
