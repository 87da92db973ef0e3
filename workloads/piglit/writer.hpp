#pragma once

#include <optional>
#include <string>
#include "plans/plan.hpp"

namespace clbench::workloads::piglit {

/// A plan of one source and at most one launch, as a file that piglit's own tester runs. Its oracle
/// is ExpectedNumbers, which give each buffer its type; those of the plan's outputs are listed.
/// `remarks` become comments in the header. Nothing if the format cannot hold the launch.
std::optional<std::string> program_test_text(const Plan& plan, const std::string& name,
                                             const std::vector<std::string>& remarks);

}  // namespace clbench::workloads::piglit
