#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "plans/device_facts.hpp"

namespace clbench {

struct SpirvInstruction {
  unsigned opcode = 0;
  std::vector<std::uint32_t> operands;
};

/// Nothing unless `module` is little-endian SPIR-V of whole instructions.
std::optional<std::vector<SpirvInstruction>> spirv_instructions(std::string_view module);

/// What the module's capabilities and addresses need, and the device does not claim; or "".
std::string spirv_lack(std::string_view module, const DeviceFacts& device);

}  // namespace clbench
