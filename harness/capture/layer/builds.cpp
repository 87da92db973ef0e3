// Follows each program from its source to its build.

#include <cstring>
#include "harness/capture/layer/process.hpp"
#include "plans/includes.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"

namespace clbench::layer {
namespace {

using recording::LaunchEnd;

void note_program(cl_program handle, ProgramState state) {
  if (handle != nullptr)
    process().with_objects([&](Objects& objects) { objects.programs[handle] = std::move(state); });
}

ProgramState state_of(cl_program handle) {
  return process().with_objects([&](Objects& objects) {
    const auto found = objects.programs.find(handle);
    return found == objects.programs.end() ? ProgramState{} : found->second;
  });
}

std::shared_ptr<const BuiltProgram> as_built(Program program, bool lacks_header = false) {
  const std::uint64_t key = hash64(fingerprint_of({.programs = {program}}));
  const recording::HiddenInputs hidden = recording::hidden_inputs_of(program);
  return std::make_shared<const BuiltProgram>(
      BuiltProgram{std::move(program), key, lacks_header, hidden});
}

/// The headers are read now, since the program may remove them after its build.
ProgramState prepared(cl_program handle, const char* given_options, const Headers& headers = {}) {
  ProgramState state = state_of(handle);
  if (!state.given) return state;
  const std::string options = given_options == nullptr ? "" : given_options;
  Program program = *state.given;
  program.options = without_include_folders(options);
  WholeSource whole{program.source};
  if (!program.is_spirv) whole = source_as_built(program.source, options, headers);
  program.source = std::move(whole.text);
  state.built = as_built(std::move(program), whole.lacks_header);
  return state;
}

ProgramState linked(const char* options, std::span<const cl_program> inputs) {
  Program program{.options = options == nullptr ? "" : options};
  bool lacks_header = false;
  for (cl_program input : inputs) {
    const ProgramState state = state_of(input);
    // A binary is linked with no compilation.
    const auto unit = state.built || !state.given ? state.built : as_built(*state.given);
    if (!unit) return {};
    lacks_header |= unit->lacks_header;
    // A library stands for its units.
    const std::vector<Program>& units = unit->program.units;
    for (const Program& one : units.empty() ? std::vector{unit->program} : units)
      program.units.push_back(one);
  }
  return {.built = as_built(std::move(program), lacks_header)};
}

/// A binary that this run made is traced to its source, which replays on any driver.
ProgramState loaded(cl_device_id device, std::string_view binary) {
  if (auto origin = process().spool.origin_of(binary))
    return {.built = as_built(std::move(*origin))};
  if (binary.size() > max_input_bytes) return {};
  return {.given =
              Program{.binary = ProgramBinary{described(device).platform, std::string(binary)}}};
}

/// A build under way. It stays in the spool if it fails, or if the process dies in it.
class WatchedBuild {
 public:
  WatchedBuild(cl_context context, const BuiltProgram* built, bool is_unit = false) {
    if (context == nullptr || built == nullptr || built->lacks_header) return;
    quietly([&] {
      std::array<cl_device_id, 256> devices{};
      below().clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices.data(),
                               nullptr);
      build_ = {
          .number = ++process().spool.tallies().builds,
          .device = described(devices[0]),
          .plan = {.programs = {is_unit ? Program{.units = {built->program}} : built->program}}};
      process().spool.put(build_);
    });
  }

  void end(cl_int code) {
    if (build_.number == 0) return;
    quietly([&] {
      constexpr std::uint64_t most_kept = 64;
      const recording::Spool& spool = process().spool;
      build_.end = LaunchEnd::failed;
      const bool kept = code != CL_SUCCESS &&
                        spool.tallies().is_new(hash64(fingerprint_of(build_.plan))) &&
                        spool.tallies().failed_builds++ < most_kept;
      if (!kept || !spool.put(build_)) spool.remove(build_);
    });
  }

 private:
  recording::RecordedLaunch build_;
};

cl_context context_of(cl_program program) {
  return asked<cl_context>(below().clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
}

void note_binaries(cl_program program, std::span<unsigned char* const> binaries) {
  const auto built = state_of(program).built;
  std::vector<std::size_t> sizes(binaries.size());
  if (!built || built->lacks_header ||
      below().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t),
                               sizes.data(), nullptr) != CL_SUCCESS)
    return;
  for (std::size_t i = 0; i < binaries.size(); ++i) {
    if (sizes[i] > 0 && binaries[i] != nullptr)
      process().spool.put_origin(chars_of(std::span(binaries[i], sizes[i])), built->program);
  }
}

void hook_program_sources(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  wrap<&Table::clCreateProgramWithSource>(
      table, [](auto inner, cl_context context, cl_uint count, const char** texts,
                const size_t* lengths, cl_int* error) {
        cl_program made = inner(context, count, texts, lengths, error);
        if (made != nullptr)
          quietly([&] {
            std::string source;
            for (cl_uint i = 0; i < count; ++i)
              source.append(texts[i], lengths == nullptr || lengths[i] == 0
                                          ? std::strlen(texts[i])
                                          : strnlen(texts[i], lengths[i]));
            note_program(made, {.given = Program{std::move(source)}});
          });
        return made;
      });
  wrap<&Table::clCreateProgramWithIL>(
      table, [](auto inner, cl_context context, const void* module, size_t bytes, cl_int* error) {
        return noted_as_spirv(inner(context, module, bytes, error), module, bytes);
      });
  wrap<&Table::clSetProgramSpecializationConstant>(
      table, [](auto inner, cl_program program, cl_uint id, size_t bytes, const void* value) {
        const cl_int code = inner(program, id, bytes, value);
        if (code == CL_SUCCESS)
          quietly([&] {
            process().with_objects([&](Objects& objects) {
              objects.programs.at(program).given.value().constants[id] =
                  bytes_of_each(std::span(static_cast<const char*>(value), bytes));
            });
          });
        return code;
      });
  wrap<&Table::clCreateProgramWithBinary>(
      table,
      [](auto inner, cl_context context, cl_uint count, const cl_device_id* devices,
         const size_t* sizes, const unsigned char** binaries, cl_int* statuses, cl_int* error) {
        cl_program made = inner(context, count, devices, sizes, binaries, statuses, error);
        if (made != nullptr)
          quietly([&] {
            note_program(made, {});
            note_program(made, loaded(devices[0], chars_of(std::span(binaries[0], sizes[0]))));
          });
        return made;
      });
  wrap<&Table::clCreateProgramWithBuiltInKernels>(table, [](auto inner, auto... arguments) {
    cl_program made = inner(arguments...);
    quietly([&] { note_program(made, {}); });
    return made;
  });
  wrap<&Table::clGetProgramInfo>(table, [](auto inner, cl_program program, cl_program_info query,
                                           size_t bytes, void* value, size_t* written) {
    const cl_int code = inner(program, query, bytes, value, written);
    if (code == CL_SUCCESS && query == CL_PROGRAM_BINARIES && value != nullptr)
      quietly([&] {
        note_binaries(program, {static_cast<unsigned char**>(value), bytes / sizeof(void*)});
      });
    return code;
  });
  wrap<&Table::clReleaseProgram>(table, [](auto inner, cl_program program) {
    if (asked<cl_uint>(below().clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT) == 1)
      process().with_objects([&](Objects& objects) { objects.programs.erase(program); });
    return inner(program);
  });
}

/// Runs `call()`, which builds or compiles the program. The program is noted as built beforehand,
/// because its callback may make kernels before the call returns.
template <class Prepare, class Call>
cl_int watched_build(cl_program program, bool is_unit, Prepare prepare, Call call) {
  ProgramState before;
  ProgramState after;
  quietly([&] {
    before = state_of(program);
    note_program(program, {.given = before.given, .built = before.given ? nullptr : before.built});
    note_program(program, after = prepare());
  });
  WatchedBuild build(context_of(program), after.built.get(), is_unit);
  const cl_int code = call();
  build.end(code);
  // The driver refuses to build a program that has kernels, and then leaves it as it was.
  if (code == CL_INVALID_OPERATION) quietly([&] { note_program(program, before); });
  return code;
}

/// A link's callback is the first to see the new program.
struct LinkCallback {
  ProgramState state;
  void (*function)(cl_program, void*);
  void* data;
};

void on_linked(cl_program program, void* wrapped) {
  // The wrapper is never freed, since a driver may call back once for each device, or not at all.
  const auto* callback = static_cast<const LinkCallback*>(wrapped);
  quietly([&] { note_program(program, callback->state); });
  callback->function(program, callback->data);
}

}  // namespace

cl_program noted_as_spirv(cl_program made, const void* module, std::size_t bytes) {
  if (made != nullptr)
    quietly([&] {
      note_program(made, {.given = Program{.source = {static_cast<const char*>(module), bytes},
                                           .is_spirv = true}});
    });
  return made;
}

void hook_builds(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  hook_program_sources(table);
  wrap<&Table::clBuildProgram>(
      table, [](auto inner, cl_program program, cl_uint count, const cl_device_id* devices,
                const char* options, auto notify, void* data) {
        return watched_build(
            program, false, [&] { return prepared(program, options); },
            [&] { return inner(program, count, devices, options, notify, data); });
      });
  wrap<&Table::clCompileProgram>(table, [](auto inner, cl_program program, cl_uint count,
                                           const cl_device_id* devices, const char* options,
                                           cl_uint header_count, const cl_program* headers,
                                           const char** names, auto notify, void* data) {
    const auto prepare = [&] {
      Headers given;
      for (cl_uint i = 0; i < header_count && headers != nullptr && names != nullptr; ++i)
        given.try_emplace(names[i], state_of(headers[i]).given.value_or(Program{}).source);
      return prepared(program, options, given);
    };
    return watched_build(program, true, prepare, [&] {
      return inner(program, count, devices, options, header_count, headers, names, notify, data);
    });
  });
  wrap<&Table::clLinkProgram>(
      table, [](auto inner, cl_context context, cl_uint count, const cl_device_id* devices,
                const char* options, cl_uint input_count, const cl_program* inputs, auto notify,
                void* data, cl_int* error) {
        ProgramState state;
        quietly([&] {
          if (inputs != nullptr && input_count > 0) state = linked(options, {inputs, input_count});
          if (notify == nullptr) return;
          data = new LinkCallback{state, notify, data};
          notify = on_linked;
        });
        WatchedBuild build(context, state.built.get());
        cl_int code = CL_SUCCESS;
        cl_program made =
            inner(context, count, devices, options, input_count, inputs, notify, data, &code);
        build.end(code);
        quietly([&] { note_program(made, state); });
        if (error != nullptr) *error = code;
        return made;
      });
}

}  // namespace clbench::layer
