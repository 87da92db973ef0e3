#pragma once

#include <optional>
#include <string>
#include "plans/plan.hpp"

namespace clbench::workloads::piglit {

/// Writes a plan of one source and at most one launch as a file that is valid under piglit's own
/// tester. The plan's oracle must hold ExpectedNumbers, which give each buffer its type. `remarks`
/// become comments in the header. A large local argument becomes an array in the kernel, so the
/// file may not read back as the same plan. Returns nothing if the format cannot hold the launch.
std::optional<std::string> program_test_text(const Plan& plan, const std::string& name,
                                             const std::vector<std::string>& remarks);

}  // namespace clbench::workloads::piglit
