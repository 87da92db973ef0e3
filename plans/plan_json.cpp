// Stored plans outlive the release that wrote them: fields may be added here, but none renamed.

#include "plans/oracle_json.hpp"
#include "plans/plan.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/overloaded.hpp"

namespace clbench {

CLBENCH_JSON(ImageShape, channel_order, channel_type, width, height, depth, kind)
CLBENCH_JSON(BufferPart, buffer, offset, bytes)
CLBENCH_JSON(Sampler, normalized, addressing, filter)
CLBENCH_JSON(LibraryCall, function, buffers, sizes)

namespace {

Json contents_json(const Contents& contents, Blobs& blobs) {
  return std::visit(Overloaded{[](Poison) { return Json("poison"); },
                               [&](const Snapshot& snapshot) {
                                 return tagged("snapshot", snapshot_json(snapshot, blobs));
                               },
                               [&](const Literal& literal) {
                                 return tagged("literal", bytes_json(literal.bytes, blobs));
                               },
                               [](const Random& random) {
                                 return tagged("random", {{"type", c_name_of(random.type)},
                                                          {"seed", random.seed},
                                                          {"low", random.low},
                                                          {"high", random.high}});
                               }},
                    contents);
}

Contents contents_from(const Json& in, const Blobs& blobs) {
  if (in == "poison") return Poison{};
  if (in.contains("snapshot")) return snapshot_from(in["snapshot"], blobs);
  if (in.contains("literal")) return Literal{bytes_from(in["literal"], blobs)};
  const Json& random = in.at("random");
  return Random{scalar_with_c_name(random.at("type").get<std::string>()).value(), random.at("seed"),
                random.at("low"), random.at("high")};
}

Json argument_json(const Argument& argument, Blobs& blobs) {
  return std::visit(Overloaded{[](BufferId id) { return tagged("buffer", id); },
                               [&](const Value& value) {
                                 return tagged("value", bytes_json(value.bytes, blobs));
                               },
                               [](LocalMemory local) { return tagged("local", local.bytes); },
                               [](const Sampler& sampler) { return tagged("sampler", sampler); },
                               [](const BufferPart& part) { return tagged("part", part); },
                               [](NullBuffer) { return Json(); }},
                    argument);
}

Argument argument_from(const Json& in, const Blobs& blobs) {
  if (in.is_null()) return NullBuffer{};
  if (in.contains("part")) return in["part"].get<BufferPart>();
  if (in.contains("buffer")) return in["buffer"].get<BufferId>();
  if (in.contains("value")) return Value{bytes_from(in["value"], blobs)};
  if (in.contains("local")) return LocalMemory{in["local"]};
  return in.at("sampler").get<Sampler>();
}

Json launch_json(const Launch& launch, Blobs& blobs) {
  Json arguments = Json::array();
  for (const Argument& argument : launch.arguments)
    arguments.push_back(argument_json(argument, blobs));
  return {{"program", launch.program}, {"kernel", launch.kernel}, {"arguments", arguments},
          {"global", launch.global},   {"local", launch.local},   {"offset", launch.offset}};
}

Json step_json(const Step& step, Blobs& blobs) {
  return std::visit(
      Overloaded{[&](const Launch& launch) { return tagged("launch", launch_json(launch, blobs)); },
                 [&](const FillBuffer& fill) {
                   return tagged("fill", {{"buffer", fill.buffer},
                                          {"pattern", bytes_json(fill.pattern, blobs)}});
                 },
                 [](const LibraryCall& call) { return tagged("call", call); }},
      step);
}

Step step_from(const Json& in, const Blobs& blobs) {
  if (in.contains("call")) return in["call"].get<LibraryCall>();
  if (in.contains("fill")) {
    return FillBuffer{in["fill"].at("buffer"), bytes_from(in["fill"].at("pattern"), blobs)};
  }
  const Json& fields = in.at("launch");
  Launch launch{.program = fields.at("program"), .kernel = fields.at("kernel")};
  for (const Json& argument : fields.at("arguments"))
    launch.arguments.push_back(argument_from(argument, blobs));
  fields.at("global").get_to(launch.global);
  fields.at("local").get_to(launch.local);
  fields.at("offset").get_to(launch.offset);
  return launch;
}

Json program_json(const Program& program, Blobs& blobs) {
  Json out{{"source", text_json(program.source, blobs)},
           {"options", text_json(program.options, blobs)},
           {"must_fail", program.must_fail},
           {"may_fail", program.may_fail},
           {"is_spirv", program.is_spirv}};
  for (const auto& [id, value] : program.constants)
    out["constants"].push_back({id, bytes_json(value, blobs)});
  for (const Program& unit : program.units) out["units"].push_back(program_json(unit, blobs));
  if (program.binary) {
    out["binary"] = {{"platform", text_json(program.binary->platform, blobs)},
                     {"bytes", text_json(program.binary->bytes, blobs)}};
  }
  return out;
}

Program program_from(const Json& in, const Blobs& blobs) {
  Program program{.source = text_from(in.at("source"), blobs),
                  .options = text_from(in.at("options"), blobs),
                  .must_fail = in.at("must_fail"),
                  .is_spirv = in.value("is_spirv", false),
                  .may_fail = in.value("may_fail", false)};
  for (const Json& constant : in.value("constants", Json::array()))
    program.constants[constant.at(0)] = bytes_from(constant.at(1), blobs);
  for (const Json& unit : in.value("units", Json::array()))
    program.units.push_back(program_from(unit, blobs));
  if (in.contains("binary")) {
    program.binary = {text_from(in["binary"].at("platform"), blobs),
                      text_from(in["binary"].at("bytes"), blobs)};
  }
  return program;
}

Plan plan_from(const Json& in, const Blobs& blobs) {
  Plan plan{.timed = in.at("timed"),
            .unchecked = in.value("unchecked", false),
            .sampling = in.value("sampling", Sampling::repeated)};
  for (const Json& program : in.at("programs"))
    plan.programs.push_back(program_from(program, blobs));
  for (const Json& buffer : in.at("buffers")) {
    plan.add({buffer.at("name"), buffer.at("bytes"), contents_from(buffer.at("contents"), blobs),
              buffer.at("output"), buffer.at("reset"),
              buffer.at("image").get<std::optional<ImageShape>>(),
              buffer.value("svm_address", Json()).get<std::optional<std::uint64_t>>()});
  }
  for (const Json& step : in.at("steps")) plan.steps.push_back(step_from(step, blobs));
  const Json& work = in.at("work");
  plan.work = {work.at("bytes"), work.at("flops"), work.at("items")};
  // A plan of release 1.0.0 has none.
  if (in.contains("oracle")) plan.oracle = oracle_from(in["oracle"], blobs);
  return plan;
}

}  // namespace

PackedPlan packed(const Plan& plan) {
  Blobs blobs;
  Json out{{"programs", Json::array()},
           {"buffers", Json::array()},
           {"steps", Json::array()},
           {"timed", plan.timed},
           {"unchecked", plan.unchecked},
           {"work",
            {{"bytes", plan.work.bytes}, {"flops", plan.work.flops}, {"items", plan.work.items}}}};
  if (plan.sampling != Sampling::repeated) out["sampling"] = plan.sampling;
  for (const Program& program : plan.programs)
    out["programs"].push_back(program_json(program, blobs));
  for (const Buffer& buffer : plan.buffers) {
    out["buffers"].push_back({{"name", buffer.name},
                              {"bytes", buffer.bytes},
                              {"contents", contents_json(buffer.contents, blobs)},
                              {"output", buffer.output},
                              {"reset", buffer.reset},
                              {"image", buffer.image},
                              {"svm_address", buffer.svm_address}});
  }
  for (const Step& step : plan.steps) out["steps"].push_back(step_json(step, blobs));
  out["oracle"] = oracle_json(plan.oracle, blobs);
  return {json_text(out), std::move(blobs)};
}

Plan unpacked(const PackedPlan& plan) {
  try {
    return plan_from(Json::parse(plan.json), plan.blobs);
  } catch (const std::exception& error) {
    throw InputError(std::string("the stored plan cannot be read: ") + error.what());
  }
}

}  // namespace clbench
