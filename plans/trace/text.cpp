#include "plans/trace/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace clbench::trace {
namespace {

/// How much of a long value is shown.
struct Shown {
  std::size_t characters = 72;
  std::size_t bytes = 16;
  std::size_t items = 16;

  bool is_whole() const { return bytes == SIZE_MAX; }
};
constexpr Shown whole_values{SIZE_MAX, SIZE_MAX, SIZE_MAX};

std::string value_text(const Type& type, const Arg& value, Shown shown);

Bytes first_bytes(const Data& data, std::size_t most) {
  Bytes bytes = data.snapshot() != nullptr && most < data.size() ? memory_of(*data.snapshot(), 0)
                                                                 : data.bytes();
  bytes.resize(std::min(most, bytes.size()));
  return bytes;
}

std::string quoted_text(const Data& data, Shown shown) {
  std::string text;
  for (const std::uint8_t letter : first_bytes(data, shown.characters)) {
    if (letter == '"' || letter == '\\' || letter == '\n') text += '\\';
    text += letter == '\n' ? 'n' : static_cast<char>(letter);
  }
  return fmt::format("\"{}\"{}", printable_line(text), data.size() > shown.characters ? "..." : "");
}

std::string data_text(const Data& data, Shown shown) {
  return fmt::format("<{:02x}{}>", fmt::join(first_bytes(data, shown.bytes), ""),
                     data.size() > shown.bytes ? fmt::format("... {} bytes", data.size()) : "");
}

std::string pointer_text(const Arg& arg) {
  if (!arg.object) return arg.number == 0 ? "NULL" : fmt::format("{:#x}", arg.number);
  return name_of(arg.object) + (arg.number == 0 ? "" : fmt::format(" + {}", arg.number));
}

template <class TypeOf>
std::string items_text(const Arg& list, Shown shown, TypeOf type_of) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < std::min(list.items().size(), shown.items); ++i)
    texts.push_back(value_text(type_of(i), list.item(i), shown));
  if (list.items().size() > shown.items)
    texts.push_back(fmt::format("... {} in all", list.items().size()));
  return fmt::format("{{{}}}", fmt::join(texts, ", "));
}

std::string argument_text(const Call& call, const Parameter& parameter, const Arg& arg,
                          Shown shown) {
  if (parameter.form == Form::scalar) return value_text(parameter.type, arg, shown);
  if (arg.is_null()) return "NULL";
  if (parameter.form == Form::error_code) return "&error";
  if (parameter.form == Form::opaque) return std::string(parameter.name);
  if (!arg.has_contents()) return pointer_text(arg);
  const bool is_output = parameter.direction == Direction::out;
  switch (parameter.form) {
    case Form::array:
      if (is_output && arg.items().empty()) return fmt::format("&{}", parameter.name);
      if (is_output && !parameter.length)
        return '&' + value_text(parameter.type, arg.item(0), shown);
      return items_text(arg, shown, [&](std::size_t) { return parameter.type; });
    case Form::properties: {
      std::vector<Word> words;
      for (const Arg& item : arg.items()) words.push_back(item.number);
      const auto types = property_types(parameter.type, words);
      return items_text(arg, shown, [&](std::size_t i) { return types[i]; });
    }
    case Form::answer: {
      const auto answer = answer_type(call);
      if (answer && !arg.items().empty() && answer->is_array)
        return items_text(arg, shown, [&](std::size_t) { return answer->type; });
      if (answer && !arg.items().empty()) return '&' + value_text(answer->type, arg.item(0), shown);
      return arg.data().empty() ? "&param_value" : data_text(arg.data(), shown);
    }
    case Form::memory: {
      const Word in_page = shown.is_whole() ? arg.item(0).number % 4096 : 0;
      return pointer_text(arg) + (in_page == 0 ? "" : fmt::format("@{}", in_page)) +
             (arg.data().empty() ? "" : data_text(arg.data(), shown));
    }
    default:
      return data_text(arg.data(), shown);
  }
}

std::string result_text(const Call& call) {
  const Parameter& result = call.prototype().result;
  if (call.returns_after == Call::never) return " = ? (it never returned)";
  if (result.c_type == "void") return "";
  if (result.form == Form::opaque && call.status)
    return call.result.is_null() ? " = NULL" : " = found";
  if (!result.creates) return call.status ? " = " + status_text(*call.status) : "";
  if (!call.failed()) return " = " + pointer_text(call.result);
  return call.prototype().error_code ? " = NULL, " + status_text(call.status.value_or(0))
                                     : " = NULL";
}

std::string value_text(const Type& type, const Arg& value, Shown shown) {
  if (type.is == Type::Class::number) return constant_text(type, value.number);
  if (!value.has_contents()) return pointer_text(value);
  if (type.is == Type::Class::text) return quoted_text(value.data(), shown);
  if (type.is == Type::Class::binary)
    return value.object ? "binary of " + name_of(value.object) : data_text(value.data(), shown);
  if (type.is != Type::Class::structure) return pointer_text(value);
  const auto fields = fields_of(type);
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string text = value_text(fields[i].type, value.item(i), shown);
    if (type.name == "cl_image_format") {
      texts.push_back(text);
    } else if (fields.size() == 2 || !value.item(i).is_null()) {
      texts.push_back(fmt::format(".{} = {}", fields[i].name, text));
    }
  }
  return fmt::format("{{{}}}", fmt::join(texts, ", "));
}

std::string call_text(const Call& call, Shown shown) {
  const Prototype& prototype = call.prototype();
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < call.args.size(); ++i)
    texts.push_back(argument_text(call, prototype.parameters[i], call.args[i], shown));
  return fmt::format("{}({}){}", prototype.name, fmt::join(texts, ", "), result_text(call));
}

}  // namespace

std::string name_of(Object object) {
  return fmt::format("{}{}", name_of(object.kind), object.number);
}

std::string status_text(std::int32_t status) {
  return constant_text(type_named("cl_int"), static_cast<Word>(status));
}

std::optional<AnswerType> answer_type(const Call& call) {
  const auto name = call.prototype().find("param_name");
  if (!name) return std::nullopt;
  return answer_type(call.prototype().parameters[*name].type.name, call.args[*name].number);
}

std::string value_text(const Type& type, const Arg& value) { return value_text(type, value, {}); }

std::string call_text(const Call& call) { return call_text(call, {}); }

std::string listing_of(const Trace& trace) {
  std::string text;
  for (auto call = trace.calls.begin(); call != trace.calls.end(); ++call) {
    if (call->thread != 0) text += fmt::format("[thread {}] ", call->thread);
    if (call->returns_after != 0)
      text += fmt::format("[returns after {} more] ",
                          std::count_if(call + 1, trace.calls.end(), [&](const Call& later) {
                            return later.number <= call->returns_after;
                          }));
    if (call->pause_ms != 0) text += fmt::format("[repeated for {} ms] ", call->pause_ms);
    text += call_text(*call, whole_values) + '\n';
  }
  return text;
}

std::string numbered_text(const Call& call) {
  return fmt::format("{:>5} {}{}", call.number,
                     call.thread == 0 ? "" : fmt::format("[thread {}] ", call.thread),
                     call_text(call));
}

std::string trace_text(const Trace& trace) {
  std::string text;
  for (const Call& call : trace.calls) text += numbered_text(call) + '\n';
  if (trace.calls_left_out > 0)
    text += fmt::format("The trace stops here: {} later calls did not fit in --max-size.\n",
                        trace.calls_left_out);
  return text;
}

}  // namespace clbench::trace
