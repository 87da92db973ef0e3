// Stored plans outlive the release that wrote them: fields may be added here, but none renamed.

#include <boost/algorithm/hex.hpp>

#include "support/error.hpp"
#include "support/json.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"
#include "workloads/plan.hpp"

namespace clbench {

CLBENCH_JSON(ImageShape, channel_order, channel_type, width, height)
CLBENCH_JSON(Sampler, normalized, addressing, filter)
CLBENCH_JSON(LibraryCall, function, buffers, sizes)

namespace {

Json tagged(const char* tag, Json value) { return Json::object({{tag, std::move(value)}}); }

std::string hex_of(const Bytes& bytes) {
  std::string digits;
  boost::algorithm::hex_lower(bytes, std::back_inserter(digits));
  return digits;
}

Bytes bytes_from_hex(const Json& digits) {
  Bytes bytes;
  boost::algorithm::unhex(digits.get_ref<const std::string&>(), std::back_inserter(bytes));
  return bytes;
}

/// JSON holds only UTF-8, but a user's source may be in any encoding.
Json source_json(const std::string& text) {
  return valid_utf8(text) == text ? Json(text) : tagged("bytes", hex_of(bytes_of_each(text)));
}

std::string source_from(const Json& in) {
  if (in.is_string()) return in;
  const Bytes bytes = bytes_from_hex(in.at("bytes"));
  return {bytes.begin(), bytes.end()};
}

Json contents_json(const Contents& contents) {
  return std::visit(
      Overloaded{[](Poison) { return Json("poison"); },
                 [](const Literal& literal) { return tagged("literal", hex_of(literal.bytes)); },
                 [](const Random& random) {
                   return tagged("random", {{"type", c_name_of(random.type)},
                                            {"seed", random.seed},
                                            {"low", random.low},
                                            {"high", random.high}});
                 }},
      contents);
}

Contents contents_from(const Json& in) {
  if (in == "poison") return Poison{};
  if (in.contains("literal")) return Literal{bytes_from_hex(in["literal"])};
  const Json& random = in.at("random");
  return Random{scalar_with_c_name(random.at("type").get<std::string>()).value(), random.at("seed"),
                random.at("low"), random.at("high")};
}

Json argument_json(const Argument& argument) {
  return std::visit(
      Overloaded{[](BufferId id) { return tagged("buffer", id); },
                 [](const Value& value) { return tagged("value", hex_of(value.bytes)); },
                 [](LocalMemory local) { return tagged("local", local.bytes); },
                 [](const Sampler& sampler) { return tagged("sampler", sampler); },
                 [](NullBuffer) { return Json(); }},
      argument);
}

Argument argument_from(const Json& in) {
  if (in.is_null()) return NullBuffer{};
  if (in.contains("buffer")) return in["buffer"].get<BufferId>();
  if (in.contains("value")) return Value{bytes_from_hex(in["value"])};
  if (in.contains("local")) return LocalMemory{in["local"]};
  return in.at("sampler").get<Sampler>();
}

Json launch_json(const Launch& launch) {
  Json arguments = Json::array();
  for (const Argument& argument : launch.arguments) arguments.push_back(argument_json(argument));
  return {{"program", launch.program}, {"kernel", launch.kernel}, {"arguments", arguments},
          {"global", launch.global},   {"local", launch.local},   {"offset", launch.offset}};
}

Json step_json(const Step& step) {
  return std::visit(
      Overloaded{
          [](const Launch& launch) { return tagged("launch", launch_json(launch)); },
          [](const FillBuffer& fill) {
            return tagged("fill", {{"buffer", fill.buffer}, {"pattern", hex_of(fill.pattern)}});
          },
          [](const LibraryCall& call) { return tagged("call", call); }},
      step);
}

Step step_from(const Json& in) {
  if (in.contains("call")) return in["call"].get<LibraryCall>();
  if (in.contains("fill")) {
    return FillBuffer{in["fill"].at("buffer"), bytes_from_hex(in["fill"].at("pattern"))};
  }
  const Json& fields = in.at("launch");
  Launch launch{.program = fields.at("program"), .kernel = fields.at("kernel")};
  for (const Json& argument : fields.at("arguments"))
    launch.arguments.push_back(argument_from(argument));
  fields.at("global").get_to(launch.global);
  fields.at("local").get_to(launch.local);
  fields.at("offset").get_to(launch.offset);
  return launch;
}

Plan plan_from(const Json& in) {
  Plan plan{.timed = in.at("timed")};
  for (const Json& program : in.at("programs")) {
    plan.programs.push_back({source_from(program.at("source")), source_from(program.at("options")),
                             program.at("must_fail")});
  }
  for (const Json& buffer : in.at("buffers")) {
    plan.add({buffer.at("name"), buffer.at("bytes"), contents_from(buffer.at("contents")),
              buffer.at("output"), buffer.at("reset"),
              buffer.at("image").get<std::optional<ImageShape>>()});
  }
  for (const Json& step : in.at("steps")) plan.steps.push_back(step_from(step));
  const Json& work = in.at("work");
  plan.work = {work.at("bytes"), work.at("flops"), work.at("items")};
  return plan;
}

}  // namespace

std::string serialised(const Plan& plan) {
  Json out{{"programs", Json::array()},
           {"buffers", Json::array()},
           {"steps", Json::array()},
           {"timed", plan.timed},
           {"work",
            {{"bytes", plan.work.bytes}, {"flops", plan.work.flops}, {"items", plan.work.items}}}};
  for (const Program& program : plan.programs) {
    out["programs"].push_back({{"source", source_json(program.source)},
                               {"options", source_json(program.options)},
                               {"must_fail", program.must_fail}});
  }
  for (const Buffer& buffer : plan.buffers) {
    out["buffers"].push_back({{"name", buffer.name},
                              {"bytes", buffer.bytes},
                              {"contents", contents_json(buffer.contents)},
                              {"output", buffer.output},
                              {"reset", buffer.reset},
                              {"image", buffer.image}});
  }
  for (const Step& step : plan.steps) out["steps"].push_back(step_json(step));
  return json_text(out);
}

Plan deserialised_plan(const std::string& text) {
  try {
    return plan_from(Json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(std::string("the stored plan cannot be read: ") + error.what());
  }
}

}  // namespace clbench
