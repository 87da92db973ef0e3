// The context, objects that no command uses, and references.

#include <algorithm>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {
namespace {

/// Partitions the device in two, and makes one or both parts the context's devices.
void use_sub_devices(Generator& generator) {
  const Word units = generator.limit(CL_DEVICE_MAX_COMPUTE_UNITS), half = units / 2;
  const bool by_counts =
      std::ranges::count(generator.device.partition_types, CL_DEVICE_PARTITION_BY_COUNTS) != 0 &&
      generator.choose.flag("sub-devices by counts", 3);
  const Arg properties = by_counts ? Arg::list({CL_DEVICE_PARTITION_BY_COUNTS, half, half, 0, 0})
                                   : Arg::list({CL_DEVICE_PARTITION_EQUALLY, half, 0});
  generator.add(clCreateSubDevices, {{"in_device", Builder::device},
                                     {"properties", properties},
                                     {"num_devices", by_counts ? 2 : units / half},
                                     {"out_devices", Builder::wanted()}});
  generator.devices = generator.live(Kind::device);
  generator.devices.resize(generator.choose.flag("a context of two sub-devices", 1) ? 2 : 1);
}

bool is_mapped(const Generator& generator, Object object) {
  const model::Memory* memory = generator.state().memory(object);
  return memory != nullptr && !memory->open_maps.empty();
}

}  // namespace

void create_context(Generator& generator) {
  Chooser& choose = generator.choose;
  const auto& partitions = generator.device.partition_types;
  if (generator.limit(CL_DEVICE_MAX_COMPUTE_UNITS) > 1 &&
      std::ranges::count(partitions, CL_DEVICE_PARTITION_EQUALLY) != 0 &&
      choose.flag("sub-devices", 6))
    use_sub_devices(generator);
  Args args;
  const bool is_from_type =
      generator.devices[0] == Builder::device && choose.flag("clCreateContextFromType", 16);
  if (is_from_type || choose.flag("a context with properties", 16))
    args.emplace_back("properties", Arg::list({CL_CONTEXT_PLATFORM, Builder::platform, 0}));
  if (choose.flag("a context with a callback", 16))
    args.insert(args.end(), {{"pfn_notify", Builder::wanted()}, {"user_data", 1}});
  if (is_from_type) {
    args.emplace_back("device_type", generator.limit(CL_DEVICE_TYPE));
  } else {
    args.emplace_back("devices", Arg::list({generator.devices.begin(), generator.devices.end()}));
  }
  generator.context = generator.add(is_from_type ? clCreateContextFromType : clCreateContext, args);
}

void create_sampler_or_pipe(Generator& generator) {
  Chooser& choose = generator.choose;
  const Function function =
      chosen_function(generator, {clCreateSampler, clCreateSamplerWithProperties, clCreatePipe});
  if (function == clCreatePipe) {
    require(generator.limit(CL_DEVICE_PIPE_SUPPORT) != 0);
    generator.add(function, {{"context", generator.context},
                             {"pipe_packet_size", choose.number("packet", 4, 64)},
                             {"pipe_max_packets", choose.number("packets", 1, 64)}});
    return;
  }
  constexpr std::array<Word, 5> addressings{CL_ADDRESS_CLAMP, CL_ADDRESS_NONE,
                                            CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_REPEAT,
                                            CL_ADDRESS_MIRRORED_REPEAT};
  constexpr std::array<Word, 2> filters{CL_FILTER_NEAREST, CL_FILTER_LINEAR};
  const Word addressing = choose.constant("cl_addressing_mode", addressings, 1, " with ");
  const Word filter = choose.constant("cl_filter_mode", filters, 1, " with ");
  const bool is_normalized =
      addressing > CL_ADDRESS_CLAMP || !choose.flag(" with coordinates in pixels", 1);
  Args args{{"context", generator.context}};
  if (function == clCreateSampler) {
    args.insert(args.end(), {{"normalized_coords", is_normalized},
                             {"addressing_mode", addressing},
                             {"filter_mode", filter}});
  } else if (!choose.flag(" with no properties", 3)) {
    args.emplace_back("properties", Arg::list({CL_SAMPLER_NORMALIZED_COORDS, is_normalized,
                                               CL_SAMPLER_ADDRESSING_MODE, addressing,
                                               CL_SAMPLER_FILTER_MODE, filter, 0}));
  }
  generator.add_or_spoil(function, args);
}

Object some_object(Generator& generator) {
  // A kind is chosen first, so that the many events do not crowd out the one context. Memory
  // objects depend on each other and on commands, so they are chosen most.
  constexpr std::array kinds{
      Kind::mem,     Kind::queue,   Kind::event,  Kind::context,        Kind::device,
      Kind::sampler, Kind::program, Kind::kernel, Kind::command_buffer, Kind::mem,
      Kind::mem,     Kind::mem,     Kind::mem};
  const Kind kind = kinds.at(generator.choose.alternative(
      "kind", kinds.size(), 1, [](std::size_t) { return std::optional<std::string>(""); }));
  if (kind == Kind::event) return some_event(generator);
  if (kind == Kind::command_buffer) return some_command_buffer(generator);
  if ((kind == Kind::program || kind == Kind::kernel) && generator.live(kind).empty()) {
    const Chooser::Plainly plainly(generator.choose);
    plain_kernel(generator);
  }
  return generator.some("object", kind, {},
                        kind == Kind::mem     ? create_buffer
                        : kind == Kind::queue ? create_queue
                                              : nullptr);
}

Function reference_function(Kind kind, trace::Action action) {
  return std::ranges::find_if(trace::prototypes(),
                              [&](const trace::Prototype& prototype) {
                                return prototype.action == action &&
                                       prototype.parameters[0].type.kind == kind;
                              })
      ->function;
}

void change_reference(Generator& generator, Object object, trace::Action action) {
  const Function function = reference_function(object.kind, action);
  generator.add(function, {{prototype_of(function).parameters[0].name, object}});
}

void retain_object(Generator& generator) {
  const Object object = some_object(generator);
  generator.about(reference_function(object.kind, trace::Action::retain));
  change_reference(generator, object, trace::Action::retain);
}

void release_object(Generator& generator) {
  const Object object = some_object(generator);
  generator.about(reference_function(object.kind, trace::Action::release));
  if (generator.state().life(object)->references == 1) {
    require(object.kind != Kind::context && object.kind != Kind::device &&
            !generator.kept.contains(object) && !is_mapped(generator, object) &&
            std::ranges::count(unset_user_events(generator), object) == 0);
    if (object.kind == Kind::queue) {
      const Object marker = generator.last_markers[object] = add_marker(generator, object);
      generator.kept.insert(marker);
    }
  }
  change_reference(generator, object, trace::Action::release);
}

}  // namespace clbench::sequences
