// Building and launching the kernels whose results the model predicts.

#include <algorithm>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"
#include "harness/judge/model/known_kernels.hpp"

namespace clbench::sequences {
namespace {

/// PoCL compiles a kernel again for each size of work-group, so launches use only a few sizes.
constexpr Word usual_items = 64, group_items = 8;

enum class KernelKind { copy, fill, pixels, group };

struct TinyKernel {
  std::string source;
  trace::KernelInfo info;
};

TinyKernel tiny_kernel(KernelKind kind) {
  const trace::KernelParameter bytes{CL_KERNEL_ARG_ADDRESS_GLOBAL, "uchar*"};
  switch (kind) {
    case KernelKind::copy:
      return {std::string(model::copy_kernel_source),
              {std::string(model::copy_kernel_name), {bytes, bytes}}};
    case KernelKind::fill:
      return {std::string(model::fill_kernel_source),
              {std::string(model::fill_kernel_name),
               {bytes, {CL_KERNEL_ARG_ADDRESS_PRIVATE, "uchar"}}}};
    case KernelKind::pixels:
      return {std::string(model::pixel_kernel_source),
              {std::string(model::pixel_kernel_name),
               {{CL_KERNEL_ARG_ADDRESS_GLOBAL, "image2d_t"}, bytes}}};
    default:
      return {model::group_kernel_source({group_items, 1, 1}),
              {std::string(model::group_kernel_name),
               {{CL_KERNEL_ARG_ADDRESS_GLOBAL, "uint*"}},
               {group_items, 1, 1}}};
  }
}

bool can_have_kernels(const Generator& generator) {
  return generator.may_compile ||
         model::is_plain_context(*generator.state().life(generator.context)->creation);
}

KernelKind chosen_kind(Generator& generator) {
  constexpr std::array features{"", "a kernel that takes a number", "a kernel that reads an image",
                                "a kernel that requires a size of work-group"};
  generator.choose.note("a kernel");
  return static_cast<KernelKind>(generator.choose.alternative(
      "kind of kernel", features.size(), 1,
      [&](std::size_t index) { return std::optional<std::string>(features.at(index)); }));
}

Object program_with(Generator& generator, const std::vector<Arg>& strings) {
  return generator.add(clCreateProgramWithSource,
                       {{"context", generator.context}, {"strings", Arg::list(strings)}});
}

Object kernel_from(Generator& generator, Object program, const TinyKernel& tiny) {
  const Object kernel =
      generator.choose.flag("clCreateKernelsInProgram", 4)
          ? generator.add(
                clCreateKernelsInProgram,
                {{"program", program}, {"num_kernels", 1}, {"kernels", Builder::wanted()}})
          : generator.add(clCreateKernel,
                          {{"program", program}, {"kernel_name", Arg::text(tiny.info.name)}});
  generator.describe(kernel, tiny.info);
  return kernel;
}

Object some_kernel(Generator& generator, const TinyKernel& tiny) {
  const std::vector<Object> kernels = generator.live(Kind::kernel, [&](Object kernel) {
    return generator.state().kernels.at(kernel.key()).name == tiny.info.name;
  });
  if (!kernels.empty()) return generator.one_of("kernel", kernels);
  const Object program = program_with(generator, {Arg::text(tiny.source)});
  generator.add(clBuildProgram, {{"program", program}});
  return kernel_from(generator, program, tiny);
}

void set_argument(Generator& generator, Object kernel, Word index, const Arg& value) {
  const Function function =
      value.object.kind == Kind::svm ? clSetKernelArgSVMPointer : clSetKernelArg;
  generator.add(function, {{"kernel", kernel}, {"arg_index", index}, {"arg_value", value}});
}

/// Returns a buffer, or a pointer into SVM.
Arg some_bytes(Generator& generator, const std::string& name) {
  if (generator.limit(CL_DEVICE_SVM_CAPABILITIES) == 0 || !generator.choose.flag(" on SVM", 3))
    return some_buffer(generator, name);
  const Object svm = some_svm(generator, name);
  return {svm, generator.choose.number(name + " offset", 0, generator.memory(svm).size / 2,
                                       " at an offset")};
}

Word bytes_from(const Generator& generator, const Arg& pointer) {
  return generator.memory(pointer.object).size - pointer.number;
}

/// A launch's arguments: those of its kernel, and those of the call.
struct Launch {
  std::vector<Arg> arguments;
  Args range;
};

Args range_of(Word items, Word group) {
  Args range{{"global_work_size", Arg::list({items})}};
  if (group != 0) range.emplace_back("local_work_size", Arg::list({group}));
  return range;
}

Launch copy_launch(Generator& generator) {
  Chooser& choose = generator.choose;
  const Arg source = some_bytes(generator, "buffer");
  Arg target = some_bytes(generator, "target");
  if (target.object == source.object)
    target = plain_buffer(generator, bytes_from(generator, source));
  const Word bytes = std::min(bytes_from(generator, source), bytes_from(generator, target));
  if (bytes >= usual_items && choose.flag(" with no local size", 3))
    return {{source, target}, range_of(usual_items, 0)};
  const Word group = choose.flag(" in work-groups", 2) ? group_items : 1;
  const auto [offset, items] = part_of(generator, bytes, group);
  Launch launch{{source, target}, range_of(items, group)};
  if (offset != 0) launch.range.emplace_back("global_work_offset", Arg::list({offset}));
  return launch;
}

Launch launch_of(Generator& generator, KernelKind kind) {
  if (kind == KernelKind::copy) return copy_launch(generator);
  if (kind == KernelKind::fill) {
    const Arg target = some_bytes(generator, "buffer");
    return {{target, Arg::of(trace::Data(generator.pixel_safe_bytes(1)))},
            range_of(generator.choose.number("items", bytes_from(generator, target), 1), 1)};
  }
  if (kind == KernelKind::group) {
    const bool is_open = generator.may_provoke() && generator.choose.flag(" with no local size", 2);
    return {{plain_buffer(generator, 3 * sizeof(cl_uint) * usual_items)},
            range_of(usual_items, is_open ? 0 : group_items)};
  }
  const Object image = generator.some(
      "image", Kind::mem,
      [&](Object object) { return model::suits_pixel_kernel(generator.memory(object).image); },
      create_image);
  const std::array<Word, 3> size = generator.memory(image).image.value().size;
  return {{image, plain_buffer(generator, 4 * size[0] * size[1])},
          {{"global_work_size", Arg::list({size[0], size[1]})},
           {"local_work_size", Arg::list({1, 1})}}};
}

void launch(Generator& generator, KernelKind kind, const std::function<Object()>& get_kernel) {
  Chooser& choose = generator.choose;
  const bool is_task = kind == KernelKind::fill && choose.flag("clEnqueueTask", 4);
  generator.about(is_task ? clEnqueueTask : clEnqueueNDRangeKernel);
  auto [arguments, args] = launch_of(generator, kind);
  Object kernel = get_kernel();
  for (Word index = 0; index < arguments.size(); ++index)
    set_argument(generator, kernel, index, arguments[index]);
  if (generator.device.version >= 21 && choose.flag("clCloneKernel", 3)) {
    const Object original =
        std::exchange(kernel, generator.add(clCloneKernel, {{"source_kernel", kernel}}));
    generator.describe(kernel, tiny_kernel(kind).info);
    // The clone must keep the arguments that it was made with.
    if (kind != KernelKind::pixels)
      set_argument(generator, original, 0, plain_buffer(generator, 1024));
  }
  if (is_task) args.clear();
  args.emplace_back("kernel", kernel);
  const Function function = is_task ? clEnqueueTask : clEnqueueNDRangeKernel;
  // The model knows no result for a kernel that writes to read-only memory, or the like.
  require(effect_of(generator.state(), generator.make(function, args)).to.has_value());
  enqueue(generator, function, args);
}

/// Adds the arguments that all of a step's builds have.
Args with_build_choices(Generator& generator, Args args, std::string_view options) {
  if (generator.choose.flag("a build with a callback", 2))
    args.insert(args.end(), {{"pfn_notify", Builder::wanted()}, {"user_data", 1}});
  if (generator.choose.flag("a build for listed devices", 2))
    args.emplace_back("device_list",
                      Arg::list({generator.devices.begin(), generator.devices.end()}));
  if (!options.empty()) args.emplace_back("options", Arg::text(options));
  return args;
}

Object linked(Generator& generator, Object input, std::string_view options) {
  return generator.add_or_spoil(
      clLinkProgram,
      with_build_choices(generator,
                         {{"context", generator.context}, {"input_programs", Arg::list({input})}},
                         options));
}

Object from_binary(Generator& generator, Object program) {
  generator.add(clGetProgramInfo, {{"program", program},
                                   {"param_name", CL_PROGRAM_BINARIES},
                                   {"param_value", Builder::wanted()}});
  const Object copy =
      generator.add(clCreateProgramWithBinary, {{"context", generator.context},
                                                {"device_list", Arg::list({generator.devices[0]})},
                                                {"lengths", Arg::list({1})},
                                                {"binaries", Arg::list({Arg(program).with({})})},
                                                {"binary_status", Builder::wanted()}});
  generator.add(clBuildProgram, with_build_choices(generator, {{"program", copy}}, {}));
  return copy;
}

Object built_program(Generator& generator, const std::string& source) {
  Chooser& choose = generator.choose;
  const std::size_t cut = choose.number("cut", 0, source.size() - 1, "a source in two strings");
  std::vector<Arg> strings{Arg::text(source.substr(cut))};
  if (cut != 0) strings.insert(strings.begin(), Arg::text(source.substr(0, cut)));
  Object program = program_with(generator, strings);
  const std::string_view options =
      choose.flag("a build with options", 2) ? model::harmless_options : "";
  const Args args = with_build_choices(generator, {{"program", program}}, options);
  if (choose.flag("a program that is built twice", 3))
    generator.add(clBuildProgram, {{"program", program}});
  if (generator.device.version >= 12 && choose.flag("clLinkProgram", 1)) {
    generator.add_or_spoil(clCompileProgram, args);
    if (choose.flag("a library", 2)) program = linked(generator, program, "-create-library");
    program = linked(generator, program, {});
  } else {
    generator.add_or_spoil(clBuildProgram, args);
  }
  if (generator.devices.size() == 1 && choose.flag("clCreateProgramWithBinary", 1))
    program = from_binary(generator, program);
  return program;
}

}  // namespace

Object plain_kernel(Generator& generator) {
  require(can_have_kernels(generator));
  generator.choose.note("a kernel");
  return some_kernel(generator, tiny_kernel(KernelKind::copy));
}

void launch_kernel(Generator& generator) {
  require(can_have_kernels(generator));
  const KernelKind kind = chosen_kind(generator);
  launch(generator, kind, [&] { return some_kernel(generator, tiny_kernel(kind)); });
}

void build_and_launch(Generator& generator) {
  const KernelKind kind = chosen_kind(generator);
  generator.choose.set_subject("a build");
  const TinyKernel tiny = tiny_kernel(kind);
  const Object kernel = kernel_from(generator, built_program(generator, tiny.source), tiny);
  launch(generator, kind, [&] { return kernel; });
}

}  // namespace clbench::sequences
