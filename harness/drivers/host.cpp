#include "harness/drivers/host.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

namespace clbench::drivers {

Host this_host(const std::string& name) {
  utsname system{};
  uname(&system);
  Host host{name, cpu_model(), usable_cores(), system.machine, system_build()};
  if (name.empty())
    host.name = fmt::format("{}, {} cores, {}", host.cpu, host.cores, host.architecture);
  return host;
}

}  // namespace clbench::drivers
