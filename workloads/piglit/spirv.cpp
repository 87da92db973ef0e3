#include "workloads/piglit/spirv.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "plans/spirv.hpp"
#include "support/file.hpp"
#include "workloads/piglit/numbers.hpp"

namespace clbench::workloads::piglit {
namespace {

enum Opcode : unsigned {
  op_entry_point = 15,
  op_type_int = 21,
  op_type_float = 22,
  op_spec_constant = 50,
  op_function_end = 56,
  op_decorate = 71,
};

/// The size of the constant with this id; 0 if there is none.
std::size_t spec_constant_bytes(std::string_view module, std::uint32_t id) {
  constexpr std::uint32_t spec_id = 1;
  std::map<std::uint32_t, std::size_t> type_bytes;
  std::optional<std::uint32_t> constant;
  const auto instructions = spirv_instructions(module).value();
  for (const auto& [opcode, words] : instructions) {
    if (words.size() < 2) continue;
    if (opcode == op_decorate && words[1] == spec_id && words.back() == id) constant = words[0];
    if (opcode == op_type_int || opcode == op_type_float) type_bytes[words[0]] = words[1] / 8;
    if (opcode == op_spec_constant && words[1] == constant) return type_bytes[words[0]];
  }
  return constant ? 1 : 0;  // a bool
}

}  // namespace

std::string read_spirv(const std::filesystem::path& file) {
  std::string module = read_file(file);
  const auto refuse = [&](const char* cause) { throw InputError(file.string() + ": " + cause); };
  if (!module.starts_with("\x03\x02\x23\x07"))
    refuse("this is not little-endian SPIR-V, and a driver's own binaries are not supported");
  const auto instructions = spirv_instructions(module);
  if (!instructions || instructions->empty() || instructions->back().opcode != op_function_end)
    refuse("the SPIR-V module is damaged or cut short");
  if (spirv_kernels(module).empty()) refuse("the SPIR-V module has no OpenCL kernel");
  return module;
}

std::vector<std::string> spirv_kernels(std::string_view module) {
  constexpr std::uint32_t kernel_model = 6;
  std::vector<std::string> names;
  const auto instructions = spirv_instructions(module).value();
  for (const auto& [opcode, words] : instructions) {
    if (opcode != op_entry_point || words.size() < 3 || words[0] != kernel_model) continue;
    const std::string_view name = chars_of(words).substr(8);
    names.emplace_back(name.substr(0, name.find('\0')));
  }
  return names;
}

void add_spec_constant(const Entry& entry, Program& program) {
  const std::size_t line = entry.key.line;
  if (!program.is_spirv) throw LineError(line, "only SPIR-V has specialisation constants");
  const auto type =
      entry.words.size() == 3 ? scalar_with_c_name(entry.words[1].text) : std::nullopt;
  if (!type) throw LineError(line, "spec_constant takes an id, a scalar type and a value");
  const auto id = static_cast<std::uint32_t>(entry.words[0].count(0, UINT32_MAX));
  const std::size_t bytes = spec_constant_bytes(program.source, id);
  if (bytes != size_of(*type)) {
    throw LineError(line, bytes == 0
                              ? fmt::format("the module has no constant {}", id)
                              : fmt::format("the module's constant {} has {} bytes", id, bytes));
  }
  program.constants[id] = parse_scalar(entry.words[2], *type);
}

}  // namespace clbench::workloads::piglit
