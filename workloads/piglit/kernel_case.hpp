#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plans/case.hpp"

namespace clbench::workloads::piglit {

/// The case `kernel/STEM` of a user's file, which is read only when the case is opened.
Case kernel_case(const std::filesystem::path& file, std::vector<std::string> suites);

/// The file of this name under kernels/.
Recipe built_in_test(const std::string& name, const DeviceFacts& device);

}  // namespace clbench::workloads::piglit
