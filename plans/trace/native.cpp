#include "plans/trace/native.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "plans/trace/opencl.hpp"
#include "plans/trace/text.hpp"

namespace clbench::trace {
namespace {

static_assert(sizeof(void*) == sizeof(Word));

/// Whether the parameter after `position` tells how much was written there.
bool is_counted(const Prototype& prototype, std::size_t position) {
  const auto& parameters = prototype.parameters;
  return parameters[position].direction == Direction::out && parameters[position].length &&
         parameters[position].form != Form::memory && position + 1 < parameters.size() &&
         parameters[position + 1].form == Form::array && parameters[position + 1].fixed_length == 1;
}

Word loaded_word(const Type& type, const std::uint8_t* memory) {
  Word word = 0;
  std::memcpy(&word, memory, std::min<std::size_t>(type.bytes, sizeof word));
  return narrowed(type, word);
}

Word written_length(const Call& call, const Words& words, std::size_t position) {
  const Prototype& prototype = call.prototype();
  if (!is_counted(prototype, position)) return call.length_of(position);
  return std::min(call.length_of(position), loaded_word(prototype.parameters[position + 1].type,
                                                        pointer_of(words.at(position + 1))));
}

Arg loaded_list(const Type& type, const std::uint8_t* memory, Word count, const Namer& namer) {
  std::vector<Arg> items;
  items.reserve(count);
  for (Word i = 0; i < count; ++i) items.push_back(loaded(type, memory + i * type.bytes, namer));
  return Arg::list(std::move(items));
}

Arg loaded_answer(const Call& call, const std::uint8_t* memory, Word size, const Namer& namer) {
  const auto answer = answer_type(call);
  if (answer && answer->type.is == Type::Class::binary) return Arg::list({});
  if (answer && answer->type.is == Type::Class::text)
    return Arg::list({Arg::of(Data({memory, std::find(memory, memory + size, 0)}))});
  if (!answer || size % answer->type.bytes != 0) return Arg::of(Data({memory, size}));
  Arg list = loaded_list(answer->type, memory, size / answer->type.bytes, namer);
  if (answer->type.name != "cl_context_properties") return list;
  std::vector<Arg> items(list.items().begin(), list.items().end());
  for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i].number == CL_CONTEXT_PLATFORM)
      items[i + 1] = namer(type_named("cl_platform_id"), items[i + 1].number);
  }
  return Arg::list(std::move(items));
}

std::string text_answer(const Asker& ask, Function function, std::initializer_list<Word> subject) {
  const Bytes bytes = answer_to(ask, function, subject);
  return {bytes.begin(), std::find(bytes.begin(), bytes.end(), 0)};
}

std::optional<Word> number_answer(const Asker& ask, Function function,
                                  std::initializer_list<Word> subject) {
  const Bytes bytes = answer_to(ask, function, subject);
  if (bytes.empty() || bytes.size() > sizeof(Word)) return std::nullopt;
  return loaded_word({.bytes = static_cast<std::uint8_t>(bytes.size())}, bytes.data());
}

std::vector<Word> list_answer(const Asker& ask, Function function,
                              std::initializer_list<Word> subject) {
  const Bytes bytes = answer_to(ask, function, subject);
  const auto words = view_as<Word>(bytes);
  return {words.begin(), words.end()};
}

}  // namespace

#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
Word invoke(void* function, const Words& w) {
  using Any = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                       Word, Word, Word);
  return reinterpret_cast<Any>(function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                                         w[10], w[11], w[12], w[13], w[14], w[15]);
}

Word narrowed(const Type& type, Word word) {
  if (type.bytes != 4) return word;
  return type.is_signed ? static_cast<Word>(static_cast<std::int32_t>(word))
                        : static_cast<std::uint32_t>(word);
}

Arg loaded(const Type& type, const std::uint8_t* memory, const Namer& namer) {
  if (type.is == Type::Class::structure) {
    std::vector<Arg> items;
    for (const Field& field : fields_of(type))
      items.push_back(loaded(field.type, memory + field.offset, namer));
    return Arg::list(std::move(items));
  }
  const Word word = loaded_word(type, memory);
  return type.is == Type::Class::number ? Arg(word) : namer(type, word);
}

void Extras::attach(const Call& call, Words& words) {
  const Prototype& prototype = call.prototype();
  for (std::size_t i = 0; i < prototype.parameters.size(); ++i) {
    const bool is_needed = prototype.error_code == i ||
                           (i > 0 && words.at(i - 1) != 0 && is_counted(prototype, i - 1));
    if (is_needed && words.at(i) == 0) words.at(i) = word_of(&room_.at(i));
  }
}

std::int32_t status_of(const Call& call, const Words& words, Word result) {
  const Prototype& prototype = call.prototype();
  if (prototype.returns_code()) return static_cast<std::int32_t>(result);
  if (prototype.error_code) return *pointer_of<std::int32_t>(words.at(*prototype.error_code));
  return prototype.result.creates && result == 0 ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
}

void load_outputs(Call& call, const Words& words, const Namer& namer) {
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (parameter.direction != Direction::out || parameter.creates || call.args[i].is_null() ||
        parameter.form == Form::memory)
      continue;
    const Word length = written_length(call, words, i);
    call.args[i] = parameter.form == Form::answer
                       ? loaded_answer(call, pointer_of(words.at(i)), length, namer)
                       : loaded_list(parameter.type, pointer_of(words.at(i)), length, namer);
  }
}

std::vector<Word> made_handles(const Call& call, const Words& words, std::size_t position) {
  const Type& type = call.prototype().parameters[position].type;
  std::vector<Word> handles(words.at(position) == 0 ? 0 : written_length(call, words, position));
  for (std::size_t i = 0; i < handles.size(); ++i)
    handles[i] = loaded_word(type, pointer_of(words.at(position)) + i * type.bytes);
  return handles;
}

Bytes answer_to(const Asker& ask, Function function, std::initializer_list<Word> subject) {
  constexpr Word longest = 1 << 20;
  Words words{};
  std::copy(subject.begin(), subject.end(), words.begin());
  Word size = 0;
  words.at(subject.size() + 2) = word_of(&size);
  if (ask(function, words) != CL_SUCCESS || size == 0 || size > longest) return {};
  Bytes bytes(size);
  words.at(subject.size()) = size;
  words.at(subject.size() + 1) = word_of(bytes.data());
  return ask(function, words) == CL_SUCCESS ? bytes : Bytes();
}

DeviceInfo ask_device(const Asker& ask, Word device) {
  constexpr Function query = Function::clGetDeviceInfo;
  DeviceInfo info{
      .name = text_answer(ask, query, {device, CL_DEVICE_NAME}),
      .extensions = text_answer(ask, query, {device, CL_DEVICE_EXTENSIONS}),
      .embedded = text_answer(ask, query, {device, CL_DEVICE_PROFILE}) == "EMBEDDED_PROFILE",
      .max_work_item_sizes = list_answer(ask, query, {device, CL_DEVICE_MAX_WORK_ITEM_SIZES})};
  int major = 1, minor = 0;
  std::sscanf(text_answer(ask, query, {device, CL_DEVICE_VERSION}).c_str(), "OpenCL %1d.%1d",
              &major, &minor);
  info.version = 10 * major + minor;
  const auto ask_for = [&](std::initializer_list<unsigned> names) {
    for (const unsigned name : names)
      info.numbers[name] = number_answer(ask, query, {device, name}).value_or(0);
  };
  ask_for({CL_DEVICE_TYPE, CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_MAX_WORK_GROUP_SIZE,
           CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_LOCAL_MEM_SIZE, CL_DEVICE_MEM_BASE_ADDR_ALIGN,
           CL_DEVICE_QUEUE_PROPERTIES, CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_IMAGE2D_MAX_WIDTH,
           CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
           CL_DEVICE_IMAGE3D_MAX_DEPTH});
  // A driver may tell the program's callback of a query that it does not know.
  if (info.version >= 12) {
    ask_for({CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
             CL_DEVICE_PARTITION_MAX_SUB_DEVICES});
    info.partition_types = list_answer(ask, query, {device, CL_DEVICE_PARTITION_PROPERTIES});
  }
  info.numbers[CL_DEVICE_SVM_CAPABILITIES] = info.numbers[CL_DEVICE_IMAGE_PITCH_ALIGNMENT] = 0;
  if (info.version >= 20) ask_for({CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_IMAGE_PITCH_ALIGNMENT});
  if (info.version >= 21)
    info.takes_il = !text_answer(ask, query, {device, CL_DEVICE_IL_VERSION}).empty();
  if (info.version >= 20 && info.version < 30) info.numbers[CL_DEVICE_PIPE_SUPPORT] = CL_TRUE;
  if (info.version < 30) return info;
  ask_for({CL_DEVICE_PIPE_SUPPORT});
  const Bytes extensions = answer_to(ask, query, {device, CL_DEVICE_EXTENSIONS_WITH_VERSION});
  for (const cl_name_version& extension : view_as<cl_name_version>(extensions)) {
    if (std::strncmp(extension.name, "cl_khr_command_buffer", sizeof extension.name) == 0)
      info.command_buffer_revision = extension.version;
  }
  return info;
}

void ask_image_formats(const Asker& ask, Word context, DeviceInfo& info) {
  auto& formats = info.image_formats.emplace();
  if (info.number(CL_DEVICE_IMAGE_SUPPORT) == 0) return;
  const Word last_type = info.version >= 12 ? CL_MEM_OBJECT_IMAGE1D_BUFFER : CL_MEM_OBJECT_IMAGE3D;
  for (const Word access : {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}) {
    for (Word type = CL_MEM_OBJECT_IMAGE2D; type <= last_type; ++type) {
      std::array<cl_image_format, 512> listed{};
      cl_uint count = 0;
      if (ask(Function::clGetSupportedImageFormats,
              {context, access, type, listed.size(), word_of(listed.data()), word_of(&count)}) !=
          CL_SUCCESS)
        continue;
      for (const cl_image_format& format :
           std::span(listed).first(std::min<std::size_t>(count, listed.size())))
        formats.insert({access, type, format.image_channel_order, format.image_channel_data_type});
    }
  }
}

KernelInfo ask_kernel(const Asker& ask, Word kernel) {
  using enum Function;
  KernelInfo info{.name = text_answer(ask, clGetKernelInfo, {kernel, CL_KERNEL_FUNCTION_NAME})};
  const Word count = number_answer(ask, clGetKernelInfo, {kernel, CL_KERNEL_NUM_ARGS}).value_or(0);
  info.parameters.resize(count);
  for (Word i = 0; i < count; ++i) {
    KernelParameter& parameter = info.parameters[i];
    const auto space =
        number_answer(ask, clGetKernelArgInfo, {kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER});
    if (!space) break;
    parameter.address_space = static_cast<unsigned>(*space);
    parameter.type = text_answer(ask, clGetKernelArgInfo, {kernel, i, CL_KERNEL_ARG_TYPE_NAME});
    const Word access =
        number_answer(ask, clGetKernelArgInfo, {kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER})
            .value_or(0);
    const Word qualifiers =
        number_answer(ask, clGetKernelArgInfo, {kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER})
            .value_or(0);
    parameter.access.may_read = access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    parameter.access.may_write = access != CL_KERNEL_ARG_ACCESS_READ_ONLY &&
                                 (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0 &&
                                 *space != CL_KERNEL_ARG_ADDRESS_CONSTANT;
  }
  const auto program = number_answer(ask, clGetKernelInfo, {kernel, CL_KERNEL_PROGRAM});
  const auto devices =
      list_answer(ask, clGetProgramInfo, {program.value_or(0), CL_PROGRAM_DEVICES});
  // With several devices, the kernel's limits are not one number.
  if (devices.size() != 1) return info;
  const auto required = list_answer(ask, clGetKernelWorkGroupInfo,
                                    {kernel, devices[0], CL_KERNEL_COMPILE_WORK_GROUP_SIZE});
  if (required.size() == 3 && std::count(required.begin(), required.end(), 0) == 0)
    std::copy(required.begin(), required.end(), info.required_group.begin());
  info.max_group_size =
      number_answer(ask, clGetKernelWorkGroupInfo, {kernel, devices[0], CL_KERNEL_WORK_GROUP_SIZE})
          .value_or(0);
  return info;
}

bool lacks_properties(Function function, const DeviceInfo& device) {
  return prototype_of(function).action == Action::record &&
         function != Function::clCommandNDRangeKernelKHR &&
         device.command_buffer_revision < CL_MAKE_VERSION(0, 9, 5);
}

}  // namespace clbench::trace
