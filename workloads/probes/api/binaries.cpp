// A driver may say that it has no binary (section 5.6.7). One that it does give must load and run.

#include <fmt/format.h>

#include <algorithm>

#include "support/bytes.hpp"
#include "support/file.hpp"
#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/probes.hpp"
#include "workloads/probes/api/timed_calls.hpp"

namespace clbench::workloads::probes {
namespace {

constexpr const char* no_binary_finding =
    "a built program has no binary; check CL_PROGRAM_BINARY_SIZES for 0, and build from source";

struct SavedProgram {
  std::vector<cl::Device> devices;
  cl::Program::Binaries binaries;

  bool complete() const {
    return !binaries.empty() &&
           std::ranges::none_of(binaries, [](auto& one) { return one.empty(); });
  }
};

void build_for_all(opencl::Session& session, const cl::Program& program) {
  session.call("clBuildProgram",
               [&] { return clBuildProgram(program(), 0, nullptr, "", nullptr, nullptr); });
}

SavedProgram saved(opencl::Session& session, const cl::Program& program) {
  const char* call = "clGetProgramInfo";
  SavedProgram result{query<std::vector<cl::Device>>(session, call, program, CL_PROGRAM_DEVICES)};
  std::vector<unsigned char*> places;
  for (const std::size_t size :
       query<std::vector<std::size_t>>(session, call, program, CL_PROGRAM_BINARY_SIZES)) {
    places.push_back(result.binaries.emplace_back(size).data());
  }
  if (result.binaries.size() != result.devices.size()) {
    throw session.ending(Status::wrong, fmt::format("a program of {} devices has {} binary sizes",
                                                    result.devices.size(), result.binaries.size()));
  }
  if (!result.complete()) return result;
  session.call(call, [&] {
    return clGetProgramInfo(program(), CL_PROGRAM_BINARIES, places.size() * sizeof(unsigned char*),
                            places.data(), nullptr);
  });
  return result;
}

SavedProgram saved_from_source(opencl::Session& session, const Fixture& fixture) {
  const cl::Program program = fixture.program(answer_source);
  build_for_all(session, program);
  return saved(session, program);
}

/// The program that the binaries make, once it has run on each of `devices`.
cl::Program reloaded(opencl::Session& session, const Fixture& fixture, const SavedProgram& binaries,
                     const std::vector<cl::Device>& devices) {
  session.enter(Phase::build);
  auto program = session.create("clCreateProgramWithBinary", [&](cl_int* error) {
    return cl::Program(fixture.context(), binaries.devices, binaries.binaries, nullptr, error);
  });
  build_for_all(session, program);
  for (const cl::Device& device : devices) fixture.require_answer(program, device);
  return program;
}

std::string reload_on(const ProbeContext& probe, const std::vector<cl::Device>& devices) {
  // The first context is gone before the second is made, as when a program runs again.
  const SavedProgram binaries = saved_from_source(probe.session, Fixture(probe, devices));
  if (!binaries.complete()) return no_binary_finding;
  reloaded(probe.session, Fixture(probe, devices), binaries, devices);
  return {};
}

}  // namespace

std::string binary_reload(const ProbeContext& probe) { return reload_on(probe, {probe.device}); }

std::string binary_on_several_devices(const ProbeContext& probe) {
  opencl::Session& session = probe.session;
  std::vector<cl::Device> devices;
  session.call("clGetDeviceIDs",
               [&] { return probe.platform.getDevices(CL_DEVICE_TYPE_ALL, &devices); });
  std::erase_if(devices, [&](const cl::Device& device) {
    return query<cl_bool>(session, "clGetDeviceInfo", device, CL_DEVICE_AVAILABLE) == CL_FALSE ||
           query<cl_bool>(session, "clGetDeviceInfo", device, CL_DEVICE_COMPILER_AVAILABLE) ==
               CL_FALSE;
  });
  if (devices.size() < 2) throw session.ending(Status::skip, "needs a platform of several devices");
  return reload_on(probe, devices);
}

std::string binary_from_binary(const ProbeContext& probe) {
  opencl::Session& session = probe.session;
  const Fixture fixture(probe);
  const SavedProgram first = saved_from_source(session, fixture);
  if (!first.complete()) return no_binary_finding;
  const SavedProgram second = saved(session, reloaded(session, fixture, first, {probe.device}));
  if (!second.complete()) {
    return "a program made from a binary has no binary; keep the bytes that it was made from";
  }
  reloaded(session, fixture, second, {probe.device});
  return {};
}

TimedCalls binary_loading(const ProbeContext& probe, std::size_t /*count*/) {
  // The first process leaves it in its kernel cache, which the timed ones are given.
  const std::filesystem::path file = "cache/program.bin";
  opencl::Session& session = probe.session;
  const Fixture fixture(probe);
  if (!exists(file)) {
    const SavedProgram first = saved_from_source(session, fixture);
    if (!first.complete()) throw session.ending(Status::skip, no_binary_finding);
    write_file(file, chars_of(first.binaries[0]));
  }
  const cl::Program::Binaries binaries{bytes_of_each(read_file(file))};
  const cl::CommandQueue queue = fixture.queue(probe.device);
  const cl::Buffer out = fixture.buffer(1);
  const auto program = std::make_shared<cl::Program>();
  return {[=, &session, device = probe.device] {
            session.enter(Phase::build);
            *program = session.create("clCreateProgramWithBinary", [&](cl_int* error) {
              return cl::Program(fixture.context(), {device}, binaries, nullptr, error);
            });
            build_for_all(session, *program);
            fixture.run(queue, fixture.kernel(*program, "answer", out), {1}, {1});
          },
          [=, &session] {
            require_equal(session, "the kernel's word", fixture.read(queue, out, 1)[0], the_answer);
          }};
}

}  // namespace clbench::workloads::probes
