#include "plans/trace/opencl.hpp"

#include "harness/capture/calls/arguments.hpp"

#include <cstring>

#include "plans/trace/text.hpp"

namespace clbench::calls {
namespace {

using trace::Form;
using trace::Kind;
using trace::Type;

/// A longer array is taken for a mistake, and is not read.
constexpr Word most_elements = 1 << 20;

/// Whether the argument's size depends on others, which may come after it.
bool needs_others(const trace::Parameter& parameter) {
  return parameter.form == Form::memory || parameter.type.is == Type::Class::text ||
         parameter.type.is == Type::Class::binary;
}

}  // namespace

Arg Arguments::known(Kind kind, Word handle) const {
  const auto& names = names_.at(static_cast<std::size_t>(kind));
  const auto found = names.find(handle);
  return found == names.end() ? Arg(handle) : Arg(Object{kind, found->second});
}

Arg Arguments::named(const Type& type, Word value) {
  if (type.kind == Kind::sync_point) return known(type.kind, sync_scope_ | value);
  if (value == 0) return {};
  if (type.is == Type::Class::pointer) return memory_.pointer(value);
  Arg name = known(type.kind, value);
  if (name.object || (type.kind != Kind::platform && type.kind != Kind::device)) return name;
  name = fresh(type.kind);
  bind(name.object, value);
  return name;
}

Arg Arguments::bytes(Word address, Word size) const {
  const auto data = read_memory(address, {0, size}, true, &destination_);
  return data ? Arg::of(*data) : Arg(address);
}

Arg Arguments::array(const Type& type, Word address, Word count, const Arg& lengths) {
  if (count > most_elements) return address;
  // Most arrays are a launch's sizes or a short wait list, which are not worth an allocation.
  alignas(Word) std::array<std::uint8_t, 64> few{};
  Bytes many(count * type.bytes > few.size() ? count * type.bytes : 0);
  const std::span copy(many.empty() ? few.data() : many.data(), count * type.bytes);
  if (!copy_memory(address, copy, true)) return address;
  std::vector<Arg> items;
  items.reserve(count);
  for (Word i = 0; i < count; ++i) {
    if (type.is != Type::Class::text && type.is != Type::Class::binary) {
      items.push_back(loaded(type, &copy[i * type.bytes], namer_));
      continue;
    }
    const Word start = view_as<Word>(copy)[i];
    Word length = lengths.item(i).number;
    if (start != 0 && length == 0 && type.is == Type::Class::text)
      length = std::strlen(trace::pointer_of<char>(start));
    // A source keeps all its chunks, since its headers may be sought later.
    const bool is_text = type.is == Type::Class::text && start != 0;
    Arg& item = items.emplace_back(is_text ? Arg::text({trace::pointer_of<char>(start), length})
                                   : start == 0 ? Arg()
                                                : bytes(start, length));
    const auto origin =
        type.is == Type::Class::binary ? binaries_.find(hash_of(item.data())) : binaries_.end();
    if (origin != binaries_.end()) item = Arg(origin->second).with({});
  }
  return Arg::list(std::move(items));
}

Arg Arguments::properties(const Type& type, Word address) {
  constexpr std::size_t longest = 4096;
  std::vector<Word> words;
  const auto take = [&] {
    words.push_back(0);
    return words.size() < longest &&
           copy_memory(address + 8 * (words.size() - 1),
                       {reinterpret_cast<std::uint8_t*>(&words.back()), 8}, words.size() == 1);
  };
  // A partition by counts has a list of its own, which also ends at a zero.
  while (words.size() % 2 == 0 || words.back() != 0) {
    if (!take()) return address;
    if (type.name == "cl_device_partition_property" && words[0] == CL_DEVICE_PARTITION_BY_COUNTS &&
        words.back() == 0) {
      words.push_back(0);
      break;
    }
  }
  const auto types = property_types(type, words);
  std::vector<Arg> items;
  for (std::size_t i = 0; i < words.size(); ++i)
    items.push_back(types[i].is == Type::Class::handle ? named(types[i], words[i]) : Arg(words[i]));
  return Arg::list(std::move(items));
}

Arg Arguments::memory(const Call& call, std::size_t position, Word address) {
  const trace::Parameter& parameter = call.prototype().parameters[position];
  Arg pointer = memory_.pointer(address);
  if (pointer.object.kind == Kind::svm) return pointer;
  if (parameter.points_only) return address;
  std::optional<trace::Data> data;
  if (parameter.direction == trace::Direction::in)
    data = read_memory(address, memory_.region_of(call, position), true, &destination_);
  return Arg(fresh(Kind::host)).with({address}, data.value_or(trace::Data()));
}

Arg Arguments::input(const Call& call, const trace::Words& words, std::size_t position) {
  const trace::Parameter& parameter = call.prototype().parameters[position];
  const Type& type = parameter.type;
  const Word word = words.at(position);
  const Word length = !parameter.length
                          ? parameter.fixed_length
                          : narrowed(call.prototype().parameters[*parameter.length].type,
                                     words.at(*parameter.length));
  if (parameter.form == Form::scalar && type.is == Type::Class::number) return narrowed(type, word);
  if (word == 0) return {};
  if (parameter.direction == trace::Direction::out && parameter.form != Form::memory) {
    if (parameter.form == Form::error_code) return 1;
    return parameter.creates && !parameter.length ? Arg::list({fresh(type.kind)}) : Arg::list({});
  }
  switch (parameter.form) {
    case Form::scalar:
      if (type.kind == Kind::mapping) return memory_.mapping(call.args[1].object, word);
      if (type.is == Type::Class::text) return Arg::text(trace::pointer_of<char>(word));
      if (type.is != Type::Class::structure) return named(type, word);
      if (const Arg one = array(type, word, 1, {}); one.has_contents()) return one.item(0);
      return word;
    case Form::array:
      return array(type, word, length, needs_others(parameter) ? call["lengths"] : Arg());
    case Form::properties:
      return properties(type, word);
    case Form::argument: {
      Arg value = bytes(word, length);
      if (value.data().plain().size() != sizeof(Word)) return value;
      for (const Kind kind : {Kind::mem, Kind::sampler, Kind::queue}) {
        if (Arg name = known(kind, view_as<Word>(value.data().plain())[0]); name.object)
          return name;
      }
      return value;
    }
    case Form::answer:
      if (const auto answer = answer_type(call))
        return array(answer->type, word, length / answer->type.bytes, {});
      [[fallthrough]];
    case Form::bytes:
      return bytes(word, length);
    case Form::memory:
      return memory(call, position, word);
    case Form::callback:
      return fresh(Kind::callback);
    default:
      return 1;
  }
}

void Arguments::load_inputs(Call& call, const trace::Words& words) {
  const trace::Prototype& prototype = call.prototype();
  if (prototype.action == trace::Action::record)
    sync_scope_ = Word{known(Kind::command_buffer, words[0]).object.number} << 32;
  call.args.resize(prototype.parameters.size());
  for (const bool is_late : {false, true}) {
    for (std::size_t i = 0; i < call.args.size(); ++i) {
      if (needs_others(prototype.parameters[i]) == is_late) call.args[i] = input(call, words, i);
    }
  }
  if (prototype.result.creates) call.result = fresh(prototype.result.type.kind);
}

void Arguments::load_results(Call& call, const trace::Words& words, Word result) {
  const trace::Prototype& prototype = call.prototype();
  const Kind made = call.result.object.kind;
  if (prototype.result.form == Form::opaque && prototype.result.c_type != "void")
    call.result = result != 0;
  if (result == 0 && call.function == trace::Function::clLinkProgram) call.result = {};
  if (result != 0 && made == Kind::svm) {
    call.result = call.result.with({result});
  } else if (result != 0 && made == Kind::mapping) {
    call.result = call.result.with({memory_.pointer(result)});
  } else if (result != 0 && made != Kind::none) {
    bind(call.result.object, result);
  }
  if (call.failed()) return;
  load_outputs(call, words, namer_);
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const trace::Parameter& parameter = prototype.parameters[i];
    if (!parameter.creates || parameter.form != Form::array || call.args[i].is_null()) continue;
    const Word scope =
        parameter.type.kind == Kind::sync_point ? Word{call.args[0].object.number} << 32 : 0;
    std::vector<Arg> names;
    for (const Word handle : made_handles(call, words, i)) {
      names.emplace_back(parameter.length ? fresh(parameter.type.kind)
                                          : call.args[i].item(0).object);
      bind(names.back().object, scope | handle);
    }
    if (parameter.length) call.args[i] = Arg::list(std::move(names));
  }
}

}  // namespace clbench::calls
