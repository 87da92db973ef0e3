#include "plans/trace/opencl.hpp"

#include "harness/run/player/native_call.hpp"

#include <algorithm>
#include <cstring>

#include "plans/includes.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/stream.hpp"
#include "plans/trace/text.hpp"

namespace clbench::player {
namespace {

using trace::Form;
using trace::Type;
using trace::word_of;

/// No answer and no array of results is longer, whatever room the program claimed to have.
constexpr Word most_output = 16 << 20;

Arg on_target(const Arg& arg, const std::set<Object>& sub_devices) {
  if (arg.object.kind == Kind::platform) return trace::Builder::platform;
  if (arg.object.kind == Kind::device && !sub_devices.contains(arg.object))
    return trace::Builder::device;
  const auto items = arg.items();
  if (std::none_of(items.begin(), items.end(), [](const Arg& item) {
        return item.object.kind == Kind::platform || item.object.kind == Kind::device;
      }))
    return arg;
  std::vector<Arg> changed;
  for (const Arg& item : items) changed.push_back(on_target(item, sub_devices));
  return arg.with(std::move(changed), arg.data());
}

/// All root devices stand for the target's, which a list then names as often as it did the first.
void keep_one_root_device(Call& call, std::size_t position, const std::set<Object>& sub_devices) {
  std::vector<Arg> kept;
  Object first;
  for (const Arg& device : call.args[position].items()) {
    const bool is_root = device.object && !sub_devices.contains(device.object);
    if (is_root && !first) first = device.object;
    if (!is_root || device.object == first) kept.push_back(device);
  }
  if (kept.size() == call.args[position].items().size()) return;
  call.args[position - 1] = kept.size();
  call.args[position] = Arg::list(std::move(kept));
}

/// Gives an output enough room for what the target may have, where the program had enough.
void widen_output(Call& call, std::size_t position) {
  const trace::Parameter& parameter = call.prototype().parameters[position];
  if (call.args[position].is_null()) return;
  Word& length = call.args[*parameter.length].number;
  const auto answer = trace::answer_type(call);
  if (parameter.form == Form::answer) {
    const bool is_text = answer && answer->type.is == Type::Class::text;
    if (is_text && call.status == CL_SUCCESS) length = std::max<Word>(length, 1 << 16);
    length = std::min(length, most_output);
  } else if (parameter.type.is != Type::Class::number) {
    if (parameter.creates && !call.failed()) length = std::max<Word>(length, 1024);
    length = std::min(length, most_output / sizeof(Word));
  }
}

}  // namespace

Call adapted(Call call, Target& target, const std::set<Object>& sub_devices) {
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const trace::Parameter& parameter = parameters[i];
    Arg& arg = call.args[i];
    if (parameter.type.kind == Kind::device && parameter.length &&
        parameter.direction == trace::Direction::in &&
        call.function != Function::clCreateProgramWithBinary)
      keep_one_root_device(call, i, sub_devices);
    if (!parameter.creates) arg = on_target(arg, sub_devices);
    if (parameter.direction == trace::Direction::out && parameter.length &&
        parameter.form != Form::memory)
      widen_output(call, i);
    if (parameter.name == "device_type" && !call.failed())
      arg = target.info.number(CL_DEVICE_TYPE).value_or(0) & ~Word{CL_DEVICE_TYPE_DEFAULT};
    if (parameter.name == "options" && arg.data().text().find("-I") != std::string::npos)
      arg = Arg::text(without_include_folders(arg.data().text()));
  }
  return call;
}

NativeCall::NativeCall(const Call& call, Target& target, Callbacks& callbacks,
                       const model::State& state, bool is_valid)
    : call_(call), target_(target), state_(state), is_valid_(is_valid) {
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].form != Form::callback || call.args[i].is_null()) {
      words_.at(i) = argument(i);
    } else {
      std::tie(words_.at(i), words_.at(i + 1)) = callbacks.stand_in(call, i);
      ++i;
    }
  }
  // A length in a file is not trusted, and a binary's is the target's.
  if (const auto lengths = call.prototype().find("lengths"); lengths && words_.at(*lengths) != 0) {
    const Arg& texts =
        call.function == Function::clCreateProgramWithBinary ? call["binaries"] : call["strings"];
    for (std::size_t i = 0; i < call.args[*lengths].items().size(); ++i) {
      Word& length = trace::pointer_of<Word>(words_.at(*lengths))[i];
      const Arg& text = texts.item(i);
      if (length != 0)
        length = text.object ? target.binaries[text.object].size() : text.data().size();
    }
  }
  extras_.attach(call, words_);
}

trace::Words NativeCall::words() const {
  trace::Words passed = words_;
  if (lacks_properties(call_.function, target_.info))
    std::shift_left(passed.begin() + 2, passed.end(), 1);
  return passed;
}

std::uint8_t* NativeCall::room(Word bytes) {
  return rooms_.emplace_back(bytes + 2 * sizeof(Word)).data();
}

Word NativeCall::word(const Type& type, const Arg& arg) {
  if (type.is == Type::Class::binary && arg.object)
    return word_of(target_.binaries[arg.object].data());
  if (arg.object)
    return target_.handle(arg.object) + (type.is == Type::Class::pointer ? arg.number : 0);
  if (type.is == Type::Class::number) return arg.number;
  if (!arg.has_contents()) return 0;
  if (type.is == Type::Class::structure) return list(type, {&arg, 1});
  const Bytes bytes = arg.data().bytes();
  std::uint8_t* copy = room(bytes.size());
  std::copy(bytes.begin(), bytes.end(), copy);
  return word_of(copy);
}

void NativeCall::store(const Type& type, const Arg& arg, std::uint8_t* into) {
  if (type.is != Type::Class::structure) {
    const Word value = word(type, arg);
    std::memcpy(into, &value, type.bytes);
    return;
  }
  const auto fields = fields_of(type);
  for (std::size_t i = 0; i < fields.size(); ++i)
    store(fields[i].type, arg.item(i), into + fields[i].offset);
}

Word NativeCall::list(const Type& type, std::span<const Arg> items) {
  std::uint8_t* into = room(items.size() * type.bytes);
  for (std::size_t i = 0; i < items.size(); ++i) store(type, items[i], into + i * type.bytes);
  return word_of(into);
}

Word NativeCall::output(std::size_t position) {
  const trace::Parameter& parameter = call_.prototype().parameters[position];
  const Word length = std::min(call_.length_of(position), most_output);
  std::uint8_t* into =
      room(parameter.form == Form::answer ? length : length * parameter.type.bytes);
  if (parameter.form != Form::answer || call_.function != Function::clGetProgramInfo ||
      call_["param_name"].number != CL_PROGRAM_BINARIES)
    return word_of(into);
  const Bytes sizes = answer_to(target_.ask, call_.function, {words_[0], CL_PROGRAM_BINARY_SIZES});
  for (const Word size : view_as<Word>(sizes)) {
    if ((binaries_.size() + 1) * sizeof(Word) > length) break;
    binaries_.emplace_back(room(size), size);
    reinterpret_cast<Word*>(into)[binaries_.size() - 1] = word_of(binaries_.back().data());
  }
  return word_of(into);
}

Word NativeCall::memory(std::size_t position) {
  const Arg& arg = call_.args[position];
  const trace::Parameter& parameter = call_.prototype().parameters[position];
  if (arg.object.kind != Kind::host || parameter.points_only)
    return word(trace::type_named("void*"), arg);
  const model::Memory* object = state_.memory(call_.args[1]);
  Region region =
      host_region(call_, position, object != nullptr && object->image ? &*object->image : nullptr);
  if (!is_valid_) region = {0, std::min(region.end(), most_output)};
  // The host memory of an image has room for the whole pitch of each row and slice.
  const bool is_images =
      call_.prototype().find("image_format") || call_.prototype().find("slice_pitch");
  const Word size = std::max(
      region.end(), is_images ? trace::saturated_product(region.slice_pitch, region.slices) : 0);
  if (size > trace::max_data_bytes) throw std::bad_alloc();
  auto& block = target_.host_blocks[arg.object] =
      std::make_unique<HostBlock>(region, size, arg.item(0).number);
  if (parameter.direction == trace::Direction::in)
    scatter(arg.data().bytes(), block->start(), region.simplified());
  if ((call_["flags"].number & CL_MEM_USE_HOST_PTR) != 0)
    target_.bind_memory(arg.object, word_of(block->start()), block->size());
  return word_of(block->start());
}

Word NativeCall::argument(std::size_t position) {
  const trace::Parameter& parameter = call_.prototype().parameters[position];
  const Arg& arg = call_.args[position];
  if (parameter.form == Form::scalar) return word(parameter.type, arg);
  if (arg.is_null()) return 0;
  if (parameter.form == Form::memory) return memory(position);
  if (parameter.form == Form::opaque || parameter.form == Form::error_code) return word_of(room(0));
  if (parameter.direction == trace::Direction::out) return output(position);
  if (parameter.form == Form::array) return list(parameter.type, arg.items());
  if (parameter.form == Form::properties) return list(trace::type_named("cl_ulong"), arg.items());
  if (arg.object) return list(trace::type_named("cl_mem"), {&arg, 1});
  if (const auto answer = trace::answer_type(call_); answer && parameter.form == Form::answer) {
    std::uint8_t* into = room(std::min(call_.length_of(position), most_output));
    store(answer->type, arg.item(0), into);
    return word_of(into);
  }
  return word(trace::type_named("char*"), arg);
}

void NativeCall::bind_array(Call& made, std::size_t position,
                            const std::map<Object, trace::KernelInfo>& recorded) {
  std::vector<Word> handles = made_handles(call_, words_, position);
  std::vector<Arg> names;
  for (const Arg& name : call_.args[position].items()) {
    auto handle = handles.begin();
    if (const auto kernel = recorded.find(name.object); kernel != recorded.end()) {
      handle = std::find_if(handles.begin(), handles.end(), [&](Word candidate) {
        return chars_of(answer_to(target_.ask, Function::clGetKernelInfo,
                                  {candidate, CL_KERNEL_FUNCTION_NAME})) ==
               kernel->second.name + '\0';
      });
    }
    if (handle == handles.end() || !name.object) continue;
    target_.bind(name.object, *handle);
    handles.erase(handle);
    names.push_back(name);
  }
  // A kernel that the trace has no name for would keep its program from being built again.
  if (call_.function == Function::clCreateKernelsInProgram) {
    for (const Word handle : handles) target_.ask(Function::clReleaseKernel, {handle});
  }
  made.args[position] = Arg::list(std::move(names));
}

void NativeCall::bind_result(Call& made, Word returned) {
  const Object name = call_.result.object;
  if (name.kind == Kind::svm) return target_.bind_memory(name, returned, call_["size"].number);
  target_.bind(name, returned);
  if (name.kind != Kind::mapping) return;
  made.result = Arg(name).with({target_.named(trace::type_named("void*"), returned)});
  const model::Memory* object = state_.memory(call_.args[1]);
  target_.mapped_regions[name] =
      object != nullptr && object->image
          ? object->image->region({}, call_["region"], made["image_row_pitch"].item(0).number,
                                  made["image_slice_pitch"].item(0).number)
          : Region{0, call_["size"].number};
}

Call NativeCall::result(Word returned, const std::map<Object, trace::KernelInfo>& recorded) {
  Call made = call_;
  made.status = status_of(call_, words_, returned);
  made.returns_after = 0;
  if (!made.failed())
    load_outputs(made, words_, [&](const Type& type, Word value) {
      return value == 0 ? Arg() : target_.named(type, value);
    });
  if (call_.result.object && returned != 0) {
    bind_result(made, returned);
  } else if (call_.function == Function::clLinkProgram) {
    made.result = {};
  }
  if (made.failed()) return made;
  const auto& parameters = call_.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].creates && parameters[i].form == Form::array && !call_.args[i].is_null())
      bind_array(made, i, recorded);
  }
  if (!binaries_.empty())
    target_.binaries[call_.args[0].object].assign(binaries_[0].begin(), binaries_[0].end());
  return made;
}

}  // namespace clbench::player
