// Follows each program from its source to its build.

#include <cstring>
#include "harness/capture/layer/process.hpp"
#include "plans/includes.hpp"
#include "support/hash.hpp"

namespace clbench::layer {
namespace {

using recording::LaunchEnd;

void note_program(cl_program handle, ProgramState state) {
  if (state.built) state.key = hash64(fingerprint_of({.programs = {*state.built}}));
  if (handle != nullptr)
    process().with_objects([&](Objects& objects) { objects.programs[handle] = std::move(state); });
}

ProgramState state_of(cl_program handle) {
  return process().with_objects([&](Objects& objects) {
    const auto found = objects.programs.find(handle);
    return found == objects.programs.end() ? ProgramState{.from_binary = true} : found->second;
  });
}

/// The headers are read now, since the program may remove them after its build.
ProgramState prepared(cl_program handle, const char* given_options, const Headers& headers = {}) {
  ProgramState state = state_of(handle);
  if (state.from_binary) return state;
  const std::string options = given_options == nullptr ? "" : given_options;
  Program program = state.given;
  program.options = without_include_folders(options);
  if (!program.is_spirv)
    program.source =
        with_headers(program.source, std::filesystem::current_path() / "source", options, headers);
  state.built = std::make_shared<const Program>(std::move(program));
  return state;
}

ProgramState linked(const char* options, std::span<const cl_program> inputs) {
  Program program{.options = options == nullptr ? "" : options};
  for (cl_program input : inputs) {
    const auto unit = state_of(input).built;
    if (!unit) return {.from_binary = true};
    // A library stands for its units.
    for (const Program& one : unit->units.empty() ? std::vector{*unit} : unit->units)
      program.units.push_back(one);
  }
  return {.from_binary = true, .built = std::make_shared<const Program>(std::move(program))};
}

/// A build under way. It stays in the spool if it fails, or if the process dies in it.
class WatchedBuild {
 public:
  template <class Prepare>
  WatchedBuild(cl_context context, Prepare prepare) {
    quietly([&] {
      if (context != nullptr) state_ = prepare();
      if (!state_.built) return;
      std::array<cl_device_id, 256> devices{};
      below().clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices.data(),
                               nullptr);
      build_ = {.number = ++process().spool.tallies().builds,
                .device = described(devices[0]),
                .plan = {.programs = {*state_.built}}};
      process().spool.put(build_);
    });
  }

  void end(cl_program handle, cl_int code) {
    quietly([&] {
      constexpr std::uint64_t most_kept = 64;
      const recording::Spool& spool = process().spool;
      if (code == CL_SUCCESS) note_program(handle, state_);
      if (build_.number == 0) return;
      build_.end = LaunchEnd::failed;
      const bool kept = code != CL_SUCCESS &&
                        spool.tallies().is_new(hash64(fingerprint_of(build_.plan))) &&
                        spool.tallies().failed_builds++ < most_kept;
      kept ? spool.put(build_) : spool.remove(build_);
    });
  }

 private:
  ProgramState state_{.from_binary = true};
  recording::RecordedLaunch build_;
};

cl_context context_of(cl_program program) {
  return asked<cl_context>(below().clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
}

void note_binaries(cl_program program, std::span<unsigned char* const> binaries) {
  const auto built = state_of(program).built;
  std::vector<std::size_t> sizes(binaries.size());
  if (!built ||
      below().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t),
                               sizes.data(), nullptr) != CL_SUCCESS)
    return;
  for (std::size_t i = 0; i < binaries.size(); ++i) {
    if (sizes[i] > 0 && binaries[i] != nullptr)
      process().spool.put_origin(chars_of(std::span(binaries[i], sizes[i])), *built);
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
            note_program(made, {.given = {std::move(source)}});
          });
        return made;
      });
  wrap<&Table::clCreateProgramWithIL>(
      table, [](auto inner, cl_context context, const void* module, size_t bytes, cl_int* error) {
        cl_program made = inner(context, module, bytes, error);
        if (made != nullptr)
          quietly([&] {
            note_program(made, {.given = {.source = {static_cast<const char*>(module), bytes},
                                          .is_spirv = true}});
          });
        return made;
      });
  wrap<&Table::clSetProgramSpecializationConstant>(
      table, [](auto inner, cl_program program, cl_uint id, size_t bytes, const void* value) {
        const cl_int code = inner(program, id, bytes, value);
        if (code == CL_SUCCESS)
          quietly([&] {
            process().with_objects([&](Objects& objects) {
              objects.programs.at(program).given.constants[id] =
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
            note_program(made, {.from_binary = true});
            if (auto origin = process().spool.origin_of(chars_of(std::span(binaries[0], sizes[0]))))
              note_program(made, {.from_binary = true,
                                  .built = std::make_shared<const Program>(std::move(*origin))});
          });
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

}  // namespace

void hook_builds(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  hook_program_sources(table);
  wrap<&Table::clBuildProgram>(
      table, [](auto inner, cl_program program, cl_uint count, const cl_device_id* devices,
                const char* options, auto notify, void* data) {
        WatchedBuild build(context_of(program), [&] { return prepared(program, options); });
        const cl_int code = inner(program, count, devices, options, notify, data);
        build.end(program, code);
        return code;
      });
  wrap<&Table::clCompileProgram>(
      table, [](auto inner, cl_program program, cl_uint count, const cl_device_id* devices,
                const char* options, cl_uint header_count, const cl_program* headers,
                const char** names, auto notify, void* data) {
        ProgramState unit{.from_binary = true};
        WatchedBuild build(context_of(program), [&] {
          Headers given;
          for (cl_uint i = 0; i < header_count && headers != nullptr && names != nullptr; ++i)
            given.try_emplace(names[i], state_of(headers[i]).given.source);
          unit = prepared(program, options, given);
          return unit.built ? ProgramState{.built = std::make_shared<const Program>(
                                               Program{.units = {*unit.built}})}
                            : unit;
        });
        const cl_int code =
            inner(program, count, devices, options, header_count, headers, names, notify, data);
        build.end(nullptr, code);
        if (code == CL_SUCCESS) quietly([&] { note_program(program, unit); });
        return code;
      });
  wrap<&Table::clLinkProgram>(
      table, [](auto inner, cl_context context, cl_uint count, const cl_device_id* devices,
                const char* options, cl_uint input_count, const cl_program* inputs, auto notify,
                void* data, cl_int* error) {
        WatchedBuild build(inputs == nullptr || input_count == 0 ? nullptr : context, [&] {
          return linked(options, {inputs, input_count});
        });
        cl_int code = CL_SUCCESS;
        cl_program made =
            inner(context, count, devices, options, input_count, inputs, notify, data, &code);
        build.end(made, code);
        if (error != nullptr) *error = code;
        return made;
      });
}

}  // namespace clbench::layer
