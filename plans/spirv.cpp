#include "plans/spirv.hpp"

#include <cstring>

namespace clbench {
namespace {

std::string lack_of_capability(std::uint32_t capability, const DeviceFacts& device) {
  switch (capability) {
    case 9:
      return device.has("cl_khr_fp16") ? "" : "cl_khr_fp16";
    case 10:
      return device.has("cl_khr_fp64") ? "" : "cl_khr_fp64";
    case 11:
      return device.int64 ? "" : "64-bit integers";
    case 12:
      return device.has("cl_khr_int64_base_atomics") ? "" : "cl_khr_int64_base_atomics";
    case 13:
      return device.images ? "" : "image support";
    case 18:
      return device.opencl_version < 30 || device.has("cl_khr_subgroups") ||
                     device.has_feature("subgroups") ||
                     device.has_feature("work_group_collective_functions")
                 ? ""
                 : "sub-groups or work-group functions";
    case 38:
      return device.opencl_version < 30 || device.has_feature("generic_address_space")
                 ? ""
                 : "the generic address space";
    default:
      return {};
  }
}

}  // namespace

std::optional<std::vector<SpirvInstruction>> spirv_instructions(std::string_view module) {
  constexpr std::size_t header_words = 5;
  if (!module.starts_with("\x03\x02\x23\x07") || module.size() % 4 != 0) return std::nullopt;
  std::vector<std::uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), module.size());
  std::vector<SpirvInstruction> instructions;
  for (std::size_t at = header_words, count = 0; at < words.size(); at += count) {
    count = words[at] >> 16;
    if (count == 0 || count > words.size() - at) return std::nullopt;
    instructions.push_back(
        {words[at] & 0xffff, {words.data() + at + 1, words.data() + at + count}});
  }
  return instructions;
}

std::string spirv_lack(std::string_view module, const DeviceFacts& device) {
  constexpr unsigned op_memory_model = 14;
  constexpr unsigned op_capability = 17;
  for (const auto& [opcode, operands] :
       spirv_instructions(module).value_or(std::vector<SpirvInstruction>{})) {
    if (operands.empty()) continue;
    // The addressing models Physical32 and Physical64 are 1 and 2.
    if (opcode == op_memory_model && 32 * operands[0] != device.address_bits)
      return std::to_string(32 * operands[0]) + "-bit addresses (CL_DEVICE_ADDRESS_BITS)";
    if (opcode != op_capability) continue;
    if (std::string lack = lack_of_capability(operands[0], device); !lack.empty()) return lack;
  }
  return {};
}

}  // namespace clbench
