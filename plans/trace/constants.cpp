#include "plans/trace/constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "plans/trace/opencl.hpp"

namespace clbench::trace {
namespace {

/// The type whose constants also name the values of `type`.
std::string_view naming_type(std::string_view type) {
  if (type == "cl_svm_mem_flags") return "cl_mem_flags";
  if (type == "cl_queue_properties") return "cl_command_queue_info";
  if (type == "cl_sampler_properties") return "cl_sampler_info";
  return type;
}

bool is_bit_field(std::string_view type) {
  return type.ends_with("_flags") || type.ends_with("_capabilities") || type == "cl_device_type" ||
         type == "cl_command_queue_properties" || type == "cl_kernel_arg_type_qualifier";
}

const auto& constant_groups() {
#define N(name)                          \
  Constant {                             \
#name, static_cast < Word>(name), {} \
  }
#define Q(name, type) \
  Constant { #name, static_cast < Word>(name), type }
  // It is never destroyed, because programs call OpenCL from their exit handlers.
  static const auto& groups = *new std::unordered_map<std::string_view, std::vector<Constant>>{
#include "plans/trace/constants.def"
  };
#undef N
#undef Q
  return groups;
}

}  // namespace

std::optional<Word> constant_named(std::string_view name) {
  if (!name.starts_with("CL_")) return std::nullopt;
  for (const auto& [type, constants] : constant_groups()) {
    const auto found = std::ranges::find(constants, name, &Constant::name);
    if (found != constants.end()) return found->value;
  }
  return std::nullopt;
}

std::span<const Constant> constants_of(std::string_view type) {
  const auto& groups = constant_groups();
  const auto group = groups.find(naming_type(type));
  return group == groups.end() ? std::span<const Constant>() : group->second;
}

std::string constant_text(const Type& type, Word value) {
  const auto constants = constants_of(type.name);
  for (const Constant& constant : constants) {
    if (constant.value == value) return std::string(constant.name);
  }
  if (type.is_signed) return fmt::to_string(static_cast<std::int64_t>(value));
  if (constants.empty() || value == 0) return fmt::to_string(value);
  std::string text;
  for (const Constant& constant : constants) {
    if (!is_bit_field(type.name) || constant.value == 0 || (constant.value & ~value) != 0) continue;
    text += fmt::format("{}{}", text.empty() ? "" : " | ", constant.name);
    value &= ~constant.value;
  }
  return value == 0 ? text : fmt::format("{}{}{:#x}", text, text.empty() ? "" : " | ", value);
}

std::optional<AnswerType> answer_type(std::string_view names, Word name) {
  for (const Constant& constant : constants_of(names)) {
    if (constant.value != name || constant.type.empty()) continue;
    const bool is_array = constant.type.ends_with("[]");
    return AnswerType{
        type_named(constant.type.substr(0, constant.type.size() - (is_array ? 2 : 0))), is_array};
  }
  return std::nullopt;
}

std::vector<Type> property_types(const Type& list, std::span<const Word> items) {
  const Type plain = type_named("cl_ulong");
  std::vector<Type> types(items.size(), plain);
  for (std::size_t i = 0; i < items.size() && items[i] != 0; i += 2) {
    types[i] = list;
    // A partition has one name, and then only numbers.
    if (list.name == "cl_device_partition_property") break;
    const auto value = answer_type(list.name, items[i]);
    if (value && i + 1 < items.size()) types[i + 1] = value->type;
  }
  return types;
}

}  // namespace clbench::trace
