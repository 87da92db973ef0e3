#include "harness/run/drivers/host.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include <filesystem>

#include "harness/run/supervisor/linux/procfs.hpp"
#include "harness/run/supervisor/system.hpp"
#include "support/text.hpp"

namespace clbench::drivers {
namespace {

std::uint64_t number_in(const std::string& text) {
  return std::strtoull(text.c_str(), nullptr, 10);
}

/// The least of `bytes` and the limits of `group` and of those above it.
std::uint64_t least_limit(std::uint64_t bytes, const std::filesystem::path& mount,
                          const std::filesystem::path& group, const char* file) {
  const std::uint64_t limit =
      number_in(supervisor::system_file(mount / group.relative_path() / file));
  if (limit != 0) bytes = std::min(bytes, limit);
  return group.has_relative_path() ? least_limit(bytes, mount, group.parent_path(), file) : bytes;
}

}  // namespace

std::string cpu_model() {
  const std::string cpus = supervisor::system_file("/proc/cpuinfo");
  const std::string name = supervisor::field_of(cpus, "model name");
  // Arm names a core by two numbers.
  return name.empty() ? supervisor::field_of(cpus, "CPU implementer") + "/" +
                            supervisor::field_of(cpus, "CPU part")
                      : name;
}

int usable_cores() {
  cpu_set_t usable;
  return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : get_nprocs();
}

std::string system_build() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {}", system.sysname, system.release);
}

Conventions system_conventions() {
  return {"LD_LIBRARY_PATH", "bench-worker", "/etc/OpenCL/vendors"};
}

Properties host_conditions() {
  const std::filesystem::path cpu = "/sys/devices/system/cpu/cpu0";
  const auto megahertz = [&](const char* file) {
    const std::uint64_t kilohertz = number_in(supervisor::system_file(cpu / "cpufreq" / file));
    return kilohertz == 0 ? "" : std::to_string(kilohertz / 1000);
  };
  const std::string load = supervisor::system_file("/proc/loadavg");
  Properties conditions{
      {"governor", supervisor::system_file(cpu / "cpufreq/scaling_governor")},
      {"cpu_mhz", supervisor::field_of(supervisor::system_file("/proc/cpuinfo"), "cpu MHz")},
      {"cpu_max_mhz", megahertz("scaling_max_freq")},
      {"load", load.substr(0, load.find(' '))},
      {"throttle_events",
       supervisor::system_file(cpu / "thermal_throttle/package_throttle_count")}};
  std::erase_if(conditions, [](const auto& condition) { return condition.second.empty(); });
  return conditions;
}

std::uint64_t available_memory() {
  std::uint64_t bytes = supervisor::free_memory().value_or(0);
  // Each line is "number:controllers:/its/path". Version 2 names no controllers.
  const std::string memberships = supervisor::system_file("/proc/self/cgroup");
  for (std::string_view line : split(memberships, "\n")) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    const std::filesystem::path group = line.substr(line.find(':') + 1);
    if (controllers.empty()) {
      bytes = least_limit(bytes, "/sys/fs/cgroup", group, "memory.max");
    } else if (std::ranges::count(split(controllers, ","), "memory") != 0) {
      bytes = least_limit(bytes, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
    }
  }
  return bytes;
}

}  // namespace clbench::drivers
