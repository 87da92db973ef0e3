// Queries of every object, and of the platform.

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"
#include "plans/trace/constants.hpp"

namespace clbench::sequences {
namespace {

/// Returns the queries whose subject is an object of this kind.
std::vector<Function> queries_of(const Generator& generator, Object object) {
  std::vector<Function> functions;
  const model::Memory* memory = generator.state().memory(object);
  for (const trace::Prototype& prototype : trace::prototypes()) {
    const bool is_for_other_type =
        memory != nullptr &&
        ((prototype.function == clGetImageInfo && !memory->image) ||
         (prototype.function == clGetPipeInfo && memory->type != CL_MEM_OBJECT_PIPE));
    if (prototype.action == trace::Action::query && prototype.find("param_name") &&
        prototype.parameters[0].type.kind == object.kind && !is_for_other_type)
      functions.push_back(prototype.function);
  }
  return functions;
}

void query(Generator& generator, Object object) {
  Chooser& choose = generator.choose;
  const Function function = chosen_function(generator, queries_of(generator, object));
  const trace::Prototype& prototype = prototype_of(function);
  const std::string_view type =
      prototype.parameters[prototype.find("param_name").value()].type.name;
  const auto names = trace::constants_of(type);
  const trace::Constant& name = names[choose.alternative(
      "query", names.size(), 1, [](std::size_t) { return std::optional<std::string>(""); })];
  choose.note(" of " + std::string(name.name));
  Args args{{prototype.parameters[0].name, object}, {"param_name", name.value}};
  if (object.kind != Kind::device && prototype.find("device"))
    args.emplace_back("device", generator.devices[0]);
  const bool wants_only_size = choose.flag(" for its size alone", 4);
  if (!wants_only_size) args.emplace_back("param_value", Builder::wanted());
  if (wants_only_size || !choose.flag(" with no place for its size", 4))
    args.emplace_back("param_value_size_ret", Builder::wanted());
  // Asking for a binary makes PoCL compile, which only a few sequences have the time for.
  require(generator.may_compile || object.kind != Kind::program ||
          (name.value != CL_PROGRAM_BINARIES && name.value != CL_PROGRAM_BINARY_SIZES));
  generator.add_or_spoil(function, args);
}

}  // namespace

void query_object(Generator& generator) { query(generator, some_object(generator)); }

void query_platform(Generator& generator) {
  if (generator.choose.number("kind of query", 0, 1) == 0)
    return query(generator, generator.one_of("object", {Builder::platform, Builder::device}));
  const Function function = chosen_function(
      generator, {clGetPlatformIDs, clGetDeviceIDs, clGetSupportedImageFormats, clGetHostTimer,
                  clGetDeviceAndHostTimer, clGetExtensionFunctionAddress,
                  clGetExtensionFunctionAddressForPlatform});
  const std::map<std::string_view, Arg> inputs{{"platform", Builder::platform},
                                               {"device", Builder::device},
                                               {"context", generator.context},
                                               {"device_type", CL_DEVICE_TYPE_ALL},
                                               {"num_entries", 4},
                                               {"flags", CL_MEM_READ_ONLY},
                                               {"image_type", CL_MEM_OBJECT_IMAGE2D},
                                               {"func_name", Arg::text("clNoSuchFunction")}};
  Args args;
  for (const trace::Parameter& parameter : prototype_of(function).parameters)
    args.emplace_back(parameter.name, parameter.direction == trace::Direction::out
                                          ? Builder::wanted()
                                          : inputs.at(parameter.name));
  generator.add(function, args);
}

}  // namespace clbench::sequences
