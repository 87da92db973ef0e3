#include "harness/run/drivers/host.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>
#include <thread>

namespace clbench::drivers {

Host this_host(const std::string& name) {
  utsname system{};
  uname(&system);
  Host host{name, cpu_model(), usable_cores(), system.machine, system_build()};
  if (name.empty())
    host.name = fmt::format("{}, {} cores, {}", host.cpu, host.cores, host.architecture);
  return host;
}

Moment present_moment() {
  return std::chrono::time_point_cast<Moment::duration>(std::chrono::system_clock::now());
}

std::uint64_t usual_memory_limit() { return available_memory() / 10 * 9; }

int usual_jobs() {
  return static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
}

}  // namespace clbench::drivers
