#include "plans/trace/table.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include "plans/trace/opencl.hpp"
#include "support/text.hpp"

namespace clbench::trace {
namespace {

using Class = Type::Class;

constexpr Type handle_type(std::string_view name, Kind kind) { return {name, Class::handle, kind}; }

constexpr std::array known_types{
    handle_type("cl_platform_id", Kind::platform),
    handle_type("cl_device_id", Kind::device),
    handle_type("cl_context", Kind::context),
    handle_type("cl_command_queue", Kind::queue),
    handle_type("cl_mem", Kind::mem),
    handle_type("cl_sampler", Kind::sampler),
    handle_type("cl_program", Kind::program),
    handle_type("cl_kernel", Kind::kernel),
    handle_type("cl_event", Kind::event),
    handle_type("cl_command_buffer_khr", Kind::command_buffer),
    handle_type("callback", Kind::callback),
    Type{"cl_sync_point_khr", Class::handle, Kind::sync_point, 4},
    Type{"void*", Class::pointer},
    Type{"char*", Class::text},
    Type{"unsigned char*", Class::binary},
    Type{"cl_image_format", Class::structure, Kind::none, sizeof(cl_image_format)},
    Type{"cl_image_desc", Class::structure, Kind::none, sizeof(cl_image_desc)},
    Type{"cl_buffer_region", Class::structure, Kind::none, sizeof(cl_buffer_region)},
    Type{"cl_int", Class::number, Kind::none, 4, true},
    Type{"cl_build_status", Class::number, Kind::none, 4, true},
    Type{"execution_status", Class::number, Kind::none, 4, true},
    Type{"size_t"},
    Type{"cl_ulong"},
    Type{"cl_device_type"},
    Type{"cl_device_partition_property"},
    Type{"cl_kernel_arg_type_qualifier"},
    Type{"cl_command_buffer_properties_khr"}};

/// Reads "const size_t* region[3]:FORM". `length` gets the text between the brackets.
Parameter parsed_parameter(std::string_view text, std::string_view& length) {
  std::string_view mark;
  if (const auto colon = text.find(':'); colon != std::string_view::npos) {
    mark = text.substr(colon + 1);
    text = text.substr(0, colon);
  }
  length = {};
  if (const auto open = text.find('['); open != std::string_view::npos) {
    length = text.substr(open + 1, text.size() - open - 2);
    text = text.substr(0, open);
  }
  const auto space = text.rfind(' ');
  std::string_view type = text.substr(0, space);
  Parameter parameter{.name = space == std::string_view::npos ? "" : text.substr(space + 1),
                      .c_type = std::string(type),
                      .creates = mark == "new" || mark == "callback"};
  std::replace(parameter.c_type.begin(), parameter.c_type.end(), ';', ',');
  if (type == "execution_status") parameter.c_type = "cl_int";
  const bool is_const = type.starts_with("const ");
  if (is_const) type.remove_prefix(6);
  const bool is_array = type.ends_with('*') && type != "char*" && type != "void*";
  if (is_array) type.remove_suffix(1);
  parameter.type = type_named(type);
  if (is_array && (parameter.type.is != Class::structure || !length.empty())) {
    parameter.form = Form::array;
    if (!is_const && mark != "in") parameter.direction = Direction::out;
    if (length.empty()) parameter.fixed_length = 1;
  }
  if (mark == "source" || mark == "target" || mark == "shared") {
    parameter.form = Form::memory;
    parameter.points_only = mark == "shared";
  }
  if (mark == "target" || (mark == "answer" && !is_const)) parameter.direction = Direction::out;
  if (mark == "mapping") parameter.type = handle_type("void*", Kind::mapping);
  if (mark == "svm") parameter.type = handle_type("void*", Kind::svm);
  if (mark == "callback") parameter.type = type_named("callback");
  constexpr std::array<std::pair<std::string_view, Form>, 7> forms{
      {{"properties", Form::properties},
       {"bytes", Form::bytes},
       {"argument", Form::argument},
       {"answer", Form::answer},
       {"error_code", Form::error_code},
       {"callback", Form::callback},
       {"opaque", Form::opaque}}};
  for (const auto& [name, form] : forms) {
    if (mark == name) parameter.form = form;
  }
  return parameter;
}

Prototype parsed_prototype(Prototype prototype, std::string_view result, std::string_view list) {
  std::string_view length;
  prototype.result = parsed_parameter(result, length);
  if (result == "cl_int") prototype.result.form = Form::error_code;
  if (result == "void") prototype.result.form = Form::opaque;
  prototype.result.creates = prototype.result.type.is == Class::handle;
  std::vector<std::string_view> lengths;
  for (const std::string_view text : split(list, ","))
    prototype.parameters.push_back(parsed_parameter(trimmed(text), lengths.emplace_back()));
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    Parameter& parameter = prototype.parameters[i];
    parameter.length = prototype.find(lengths[i]);
    if (!parameter.length && !lengths[i].empty())
      parameter.fixed_length = std::stoul(std::string(lengths[i]));
    if (parameter.name.starts_with("blocking_")) prototype.blocking = i;
    if (parameter.form == Form::error_code) prototype.error_code = i;
    if (parameter.form == Form::array && parameter.type.kind == Kind::event)
      (parameter.creates ? prototype.event : prototype.wait_list) = i;
  }
  return prototype;
}

}  // namespace

std::string_view name_of(Kind kind) {
  constexpr std::array<std::string_view, kind_count> names{
      "",       "platform", "device",   "context",    "queue",    "mem", "sampler", "program",
      "kernel", "event",    "commands", "sync_point", "callback", "svm", "mapping", "host"};
  return names.at(static_cast<std::size_t>(kind));
}

Type type_named(std::string_view name) {
  for (const Type& type : known_types) {
    if (type.name == name) return type;
  }
  const bool is_wide = name.ends_with("_flags") || name.ends_with("_properties") ||
                       name.ends_with("_capabilities") || name.ends_with("_config");
  return {.name = name, .bytes = static_cast<std::uint8_t>(is_wide ? 8 : 4)};
}

std::span<const Field> fields_of(const Type& structure) {
#define FIELD(structure, name, type) \
  Field { #name, type_named(type), offsetof(structure, name) }
  static const std::array format{
      FIELD(cl_image_format, image_channel_order, "cl_channel_order"),
      FIELD(cl_image_format, image_channel_data_type, "cl_channel_type")};
  static const std::array region{FIELD(cl_buffer_region, origin, "size_t"),
                                 FIELD(cl_buffer_region, size, "size_t")};
  static const std::array image{FIELD(cl_image_desc, image_type, "cl_mem_object_type"),
                                FIELD(cl_image_desc, image_width, "size_t"),
                                FIELD(cl_image_desc, image_height, "size_t"),
                                FIELD(cl_image_desc, image_depth, "size_t"),
                                FIELD(cl_image_desc, image_array_size, "size_t"),
                                FIELD(cl_image_desc, image_row_pitch, "size_t"),
                                FIELD(cl_image_desc, image_slice_pitch, "size_t"),
                                FIELD(cl_image_desc, num_mip_levels, "cl_uint"),
                                FIELD(cl_image_desc, num_samples, "cl_uint"),
                                FIELD(cl_image_desc, buffer, "cl_mem")};
#undef FIELD
  if (structure.name == "cl_image_desc") return image;
  return structure.name == "cl_image_format" ? format : region;
}

std::optional<std::size_t> Prototype::find(std::string_view parameter) const {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].name == parameter) return i;
  }
  return std::nullopt;
}

std::span<const Prototype> prototypes() {
  // It is never destroyed, because programs call OpenCL from their exit handlers.
  static const auto& table = *[] {
    struct Entry {
      const char* name;
      int version;
      const char* section;
      Action action;
      unsigned command_type;
      const char* result;
      const char* parameters;
    };
    static constexpr Entry entries[] = {
#define CALL(name, version, section, action, command, result, parameters) \
  {#name, version, section, Action::action, command, result, parameters},
#include "plans/trace/calls.def"
    };
    auto* all = new std::vector<Prototype>;
    for (const Entry& entry : entries)
      all->push_back(
          parsed_prototype({static_cast<Function>(all->size()), entry.name, entry.version,
                            entry.section, entry.action, entry.command_type},
                           entry.result, entry.parameters));
    return all;
  }();
  return table;
}

const Prototype& prototype_of(Function function) {
  return prototypes()[static_cast<std::size_t>(function)];
}

std::optional<Function> function_named(std::string_view name) {
  for (const Prototype& prototype : prototypes()) {
    if (prototype.name == name) return prototype.function;
  }
  return std::nullopt;
}

}  // namespace clbench::trace
