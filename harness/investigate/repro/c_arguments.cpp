#include "plans/trace/opencl.hpp"

#include "harness/investigate/repro/c_arguments.hpp"

#include "harness/investigate/repro/c_literals.hpp"
#include "plans/plan.hpp"
#include "plans/trace/text.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clbench::repro {
namespace {

using trace::Form;
using trace::Kind;
using trace::Word;
using Class = trace::Type::Class;

/// Returns the type of an array's elements: "const size_t" for "const size_t*".
std::string element_type(const trace::Parameter& parameter) {
  return parameter.c_type.substr(0, parameter.c_type.size() - 1);
}

std::string c_type_of(const trace::Type& type) {
  if (type.is == Class::text) return "char";
  if (type.name == "execution_status") return "cl_int";
  return std::string(type.name);
}

std::string compound_literal(std::string_view type, const std::vector<std::string>& items) {
  return items.empty() ? fmt::format("({}[1]){{0}}", type)
                       : fmt::format("({}[]){{{}}}", type, fmt::join(items, ", "));
}

bool has_integer_channels(const trace::Image& image) {
  return image.channel_type >= CL_SIGNED_INT8 && image.channel_type <= CL_UNSIGNED_INT32;
}

}  // namespace

std::string CText::define(std::string_view type, const std::string& name,
                          const std::string& declarator) {
  std::string whole = fmt::format("{} {}", type, declarator.empty() ? name : declarator);
  if (!shares_variables) return whole;
  definitions += fmt::format("static {};\n", whole);
  return name;
}

void CText::define_zeroed(std::string_view type, const std::string& declarator) {
  // A static variable is zero, and may be larger than a stack.
  (shares_variables ? definitions : before) += fmt::format("static {} {};\n", type, declarator);
}

ArgumentWriter::ArgumentWriter(CScript& script, CText& text) : script_(script), text_(text) {
  for (const trace::Call& call : script.trace.calls) {
    trace::for_each_made(call, [&](trace::Object object) { made_.insert(object); });
    if (const auto image = trace::image_made_by(call)) images_[call.result.object] = *image;
  }
}

std::string ArgumentWriter::pointer(const trace::Arg& arg) const {
  const trace::Object object = arg.object;
  if (!object) return arg.number == 0 ? "NULL" : fmt::format("(void *){:#x}", arg.number);
  if (!made_.contains(object)) {
    return object.kind == Kind::device     ? "device"
           : object.kind == Kind::platform ? "platform"
                                           : "NULL";
  }
  return trace::name_of(object) + (arg.number == 0 ? "" : fmt::format(" + {}", arg.number));
}

std::string ArgumentWriter::binary_of(trace::Object program) {
  std::string name = trace::name_of(program) + "_binary";
  if (binaries_.insert(program).second)
    text_.before +=
        fmt::format("{} = binary_of({});\n", text_.define("struct binary", name), pointer(program));
  return name;
}

std::string ArgumentWriter::value(const trace::Type& type, const trace::Arg& arg) {
  if (type.is == Class::number) {
    const std::string text = trace::constant_text(type, arg.number);
    const bool is_wide =
        !type.is_signed && arg.number > INT32_MAX && text == std::to_string(arg.number);
    return is_wide ? text + "ULL" : text;
  }
  if (!arg.has_contents() || type.is == Class::handle || type.is == Class::pointer)
    return pointer(arg);
  if (type.is == Class::binary)
    return arg.object ? binary_of(arg.object) + ".bytes"
                      : "(const unsigned char *)" + script_.constant_bytes(arg.data().bytes());
  if (type.is == Class::text) {
    const std::string text = arg.data().text();
    if (text.find('\n') == std::string::npos && text.size() <= 60) return c_text(text);
    text_.definitions +=
        fmt::format("static const char source{}[] =\n    {};\n\n", ++sources_, c_text(text));
    return fmt::format("source{}", sources_);
  }
  const auto fields = trace::fields_of(type);
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (i == 0 || !arg.item(i).is_null())
      texts.push_back(fmt::format(".{} = {}", fields[i].name, value(fields[i].type, arg.item(i))));
  }
  return fmt::format("&({}){{{}}}", type.name, fmt::join(texts, ", "));
}

std::string ArgumentWriter::input_array(const trace::Call& call, std::size_t position) {
  const trace::Parameter& parameter = call.prototype().parameters[position];
  const auto items = call.args[position].items();
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < items.size(); ++i) {
    // Another driver's binary has another length.
    const trace::Object program =
        parameter.name == "lengths" ? call["binaries"].item(i).object : trace::Object{};
    texts.push_back(program ? binary_of(program) + ".size" : value(parameter.type, items[i]));
  }
  const bool is_one_object = items.size() == 1 && parameter.type.is == Class::handle &&
                             texts[0] != "NULL" && items[0].object;
  return is_one_object ? '&' + texts[0] : compound_literal(element_type(parameter), texts);
}

std::string ArgumentWriter::output_array(const trace::Call& call, std::size_t position) {
  const trace::Parameter& parameter = call.prototype().parameters[position];
  const trace::Arg& arg = call.args[position];
  const std::string type = element_type(parameter);
  const Word length = call.length_of(position);
  const bool is_named = parameter.creates && length == 1 && arg.item(0).object;
  std::string name =
      is_named ? trace::name_of(arg.item(0).object) : output_name(call, parameter.name);
  if (is_named || !parameter.length) {
    text_.define_zeroed(type, name);
    return '&' + name;
  }
  text_.define_zeroed(type, fmt::format("{}[{}]", name, std::max<Word>(length, 1)));
  for (std::size_t i = 0; parameter.creates && i < arg.items().size(); ++i) {
    if (arg.item(i).object)
      text_.definitions +=
          fmt::format("#define {} {}[{}]\n", trace::name_of(arg.item(i).object), name, i);
  }
  return name;
}

std::string ArgumentWriter::properties(const trace::Parameter& parameter, const trace::Arg& list) {
  std::vector<Word> words;
  for (const trace::Arg& item : list.items()) words.push_back(item.number);
  const std::vector<trace::Type> types = trace::property_types(parameter.type, words);
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::string cast =
        types[i].is == Class::number ? "" : fmt::format("({})", parameter.type.name);
    texts.push_back(cast + value(types[i], list.item(i)));
  }
  return compound_literal(element_type(parameter), texts);
}

/// A short value is written as numbers, which are aligned, and easier to read.
std::string ArgumentWriter::plain_bytes(const trace::Call& call, const trace::Parameter& parameter,
                                        const Bytes& bytes) {
  if (bytes.empty() || bytes.size() % 4 != 0 || bytes.size() > 128)
    return script_.constant_bytes(bytes);
  const trace::Image* image = image_of(call);
  const bool is_real =
      parameter.name == "fill_color" && image != nullptr && !has_integer_channels(*image);
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < bytes.size() / 4; ++i) {
    const std::uint32_t word = view_as<std::uint32_t>(bytes)[i];
    texts.push_back(is_real          ? c_double(view_as<float>(bytes)[i])
                    : word < 0x10000 ? std::to_string(word)
                                     : fmt::format("{:#x}", word));
  }
  return compound_literal(is_real ? "cl_float" : "cl_uint", texts);
}

std::string ArgumentWriter::answer(const trace::Call& call, std::size_t position) {
  const trace::Parameter& parameter = call.prototype().parameters[position];
  const trace::Arg& arg = call.args[position];
  const auto known = trace::answer_type(call);
  if (parameter.direction == trace::Direction::in) {
    if (!known || arg.items().empty()) return plain_bytes(call, parameter, arg.data().bytes());
    std::vector<std::string> texts;
    for (const trace::Arg& item : arg.items()) texts.push_back(value(known->type, item));
    return compound_literal(c_type_of(known->type), texts);
  }
  const Word unit = !known || known->type.is == Class::text ? 1 : known->type.bytes;
  std::string name = output_name(call, parameter.name);
  text_.define_zeroed(
      known ? c_type_of(known->type) : "unsigned char",
      fmt::format("{}[{}]", name, std::max<Word>((call.length_of(position) + unit - 1) / unit, 1)));
  return name;
}

const trace::Image* ArgumentWriter::image_of(const trace::Call& call) const {
  const auto found = images_.find(call["image"].object);
  return found == images_.end() ? nullptr : &found->second;
}

std::string ArgumentWriter::host_memory(const trace::Call& call, std::size_t position) {
  constexpr Word page = 4096;
  const trace::Arg& arg = call.args[position];
  const trace::Region region = trace::host_region(call, position, image_of(call));
  std::string name = trace::name_of(arg.object);
  // A driver may treat memory by its alignment, so that is kept.
  text_.before +=
      fmt::format("{} = allocate({}, {});\n", text_.define("unsigned char", name, '*' + name),
                  region.end(), arg.item(0).number % page);
  // What a read once gave must not be there already.
  if (arg.data().empty() ||
      call.prototype().parameters[position].direction == trace::Direction::out)
    return name;
  // An invalid call may name far more memory than it has bytes for.
  const Word size = std::min<Word>(arg.data().size(), region.packed_size());
  if (size == 0) return name;
  Bytes laid_out(region.row_start((size - 1) / region.width) + (size - 1) % region.width + 1,
                 poison_byte);
  trace::scatter(arg.data().bytes(), laid_out.data(), region);
  text_.before += script_.copy_bytes(name, laid_out);
  return name;
}

std::string ArgumentWriter::callback(const trace::Parameter& parameter, trace::Object object) {
  std::string name = trace::name_of(object);
  const std::string_view list =
      std::string_view(parameter.c_type).substr(parameter.c_type.rfind('(') + 1);
  std::vector<std::string> parameters;
  std::string unused;
  for (const std::string_view type : split(list, ",)")) {
    unused += fmt::format("(void)p{}, ", parameters.size());
    parameters.push_back(fmt::format("{} p{}", trimmed(type), parameters.size()));
  }
  // An event's callback is the one with three parameters, of which the second is the status.
  const bool has_status = parameters.size() == 3;
  text_.definitions += fmt::format(
      "static int {0}_runs{3};\nstatic void CL_CALLBACK {0}({1}) {{\n  "
      "{2}{4}__atomic_add_fetch(&{0}_runs, 1, __ATOMIC_SEQ_CST);\n}}\n\n",
      name, fmt::join(parameters, ", "), unused, has_status ? fmt::format(", {}_status", name) : "",
      has_status ? name + "_status = p1, " : "");
  return name;
}

std::string ArgumentWriter::argument(const trace::Call& call, std::size_t position) {
  const trace::Parameter& parameter = call.prototype().parameters[position];
  const trace::Arg& arg = call.args[position];
  if (parameter.name == "arg_size" && call["arg_value"].object && arg.number == sizeof(void*))
    return fmt::format("sizeof {}", pointer(call["arg_value"].object));
  if (parameter.form == Form::scalar) return value(parameter.type, arg);
  if (parameter.form == Form::error_code) return "&error";
  if (arg.is_null()) return "NULL";
  switch (parameter.form) {
    case Form::array:
      return parameter.direction == trace::Direction::out ? output_array(call, position)
                                                          : input_array(call, position);
    case Form::properties:
      return properties(parameter, arg);
    case Form::bytes:
    case Form::argument:
      return arg.object ? '&' + pointer(arg) : plain_bytes(call, parameter, arg.data().bytes());
    case Form::answer:
      return answer(call, position);
    case Form::memory:
      return arg.object.kind == Kind::host && !parameter.points_only ? host_memory(call, position)
                                                                     : pointer(arg);
    case Form::callback:
      return callback(parameter, arg.object);
    default:
      return "&wrong";  // Any address will do for a pointer that the driver only passes back.
  }
}

}  // namespace clbench::repro
