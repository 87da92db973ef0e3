#include "harness/run/worker/binary_cache.hpp"

#include <cstdint>
#include <filesystem>

#include "support/bytes.hpp"
#include "support/file.hpp"

namespace clbench::worker {
namespace {

std::filesystem::path cached_binary_file(const std::string& fingerprint) {
  return "cache/clbench-binary-" + fingerprint;
}

}  // namespace

bool lacks_kernel_cache(const DeviceFacts& device) {
  return device.platform == "Intel(R) OpenCL" && device.type == "cpu";
}

cl::Program cached_program(opencl::Session& session, const cl::Context& context,
                           const cl::Device& device, const std::string& fingerprint,
                           const Program& program) {
  const std::filesystem::path file = cached_binary_file(fingerprint);
  if (!exists(file)) return {};
  const std::string bytes = read_file(file, UINTMAX_MAX);
  cl_int code = CL_SUCCESS;
  session.announce("clCreateProgramWithBinary");
  cl::Program made(context, {device}, {{bytes.begin(), bytes.end()}}, nullptr, &code);
  if (code != CL_SUCCESS) return {};
  session.announce("clBuildProgram");
  return made.build(device, program.options.c_str()) == CL_SUCCESS ? made : cl::Program();
}

void cache_binary(opencl::Session& session, const std::string& fingerprint,
                  const cl::Program& built) {
  const std::filesystem::path file = cached_binary_file(fingerprint);
  if (built() == nullptr || exists(file)) return;
  session.announce("clGetProgramInfo");
  cl_int code = CL_SUCCESS;
  const cl::Program::Binaries binaries = built.getInfo<CL_PROGRAM_BINARIES>(&code);
  if (code == CL_SUCCESS && binaries.size() == 1) write_file(file, chars_of(binaries.front()));
}

}  // namespace clbench::worker
