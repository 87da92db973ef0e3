#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/probes.hpp"

namespace clbench::workloads::probes {
namespace {

std::string dotted(int version) { return fmt::format("{}.{}", version / 10, version % 10); }

/// The newest version of which the OpenCL library that this process got has a function.
int library_version() {
  for (const auto& [version, function] : {std::pair{30, "clCreateBufferWithProperties"},
                                          {22, "clSetProgramSpecializationConstant"},
                                          {21, "clCloneKernel"},
                                          {20, "clSVMAlloc"},
                                          {12, "clCreateImage"},
                                          {11, "clCreateSubBuffer"}}) {
    if (dlsym(RTLD_DEFAULT, function) != nullptr) return version;
  }
  return 10;
}

int stated_version(const opencl::Session& session, std::string_view text, std::string_view prefix) {
  const auto digit = [&](std::size_t at) { return text[prefix.size() + at] - '0'; };
  if (!text.starts_with(prefix) || text.size() < prefix.size() + 3 || digit(0) < 1 ||
      digit(0) > 9 || text[prefix.size() + 1] != '.' || digit(2) < 0 || digit(2) > 9) {
    throw session.ending(Status::wrong,
                         fmt::format("the version '{}' does not start with '{}<major>.<minor>'",
                                     printable_line(text), prefix));
  }
  return 10 * digit(0) + digit(2);
}

}  // namespace

std::string version_finding(int library, int platform, int device) {
  // No function tells a library of 3.0 from a later one.
  if (library == 30) library = std::max({library, platform, device});
  if (library >= std::max(platform, device) && platform == device) return {};
  return fmt::format(
      "the library is OpenCL {}, the platform {} and the device {}; call nothing newer than {}",
      dotted(library), dotted(platform), dotted(device),
      dotted(std::min({library, platform, device})));
}

std::string versions(const ProbeContext& probe) {
  opencl::Session& session = probe.session;
  const auto of_device = [&](cl_device_info name, std::string_view prefix) {
    return stated_version(
        session, query<std::string>(session, "clGetDeviceInfo", probe.device, name), prefix);
  };
  const int platform = stated_version(
      session,
      query<std::string>(session, "clGetPlatformInfo", probe.platform, CL_PLATFORM_VERSION),
      "OpenCL ");
  const int device = of_device(CL_DEVICE_VERSION, "OpenCL ");
  if (!probe.facts.compiler) return version_finding(library_version(), platform, device);
  const int language = device > 10 ? of_device(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C ") : 10;
  if (language < std::min(device, 12)) {
    throw session.ending(Status::wrong, fmt::format("an OpenCL {} device offers only OpenCL C {}",
                                                    dotted(device), dotted(language)));
  }
  return version_finding(library_version(), platform, device);
}

}  // namespace clbench::workloads::probes
