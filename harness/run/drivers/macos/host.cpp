#include "harness/run/drivers/host.hpp"

#include <fmt/format.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <array>

#include "harness/run/supervisor/system.hpp"

namespace clbench::drivers {
namespace {

std::string system_text(const char* name) {
  std::array<char, 256> text{};
  std::size_t bytes = text.size() - 1;
  sysctlbyname(name, text.data(), &bytes, nullptr, 0);
  return text.data();
}

}  // namespace

std::string cpu_model() { return system_text("machdep.cpu.brand_string"); }

int usable_cores() { return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)); }

std::string system_build() {
  return fmt::format("macOS {} ({})", system_text("kern.osproductversion"),
                     system_text("kern.osversion"));
}

Properties host_conditions() {
  double load = 0;
  return getloadavg(&load, 1) == 1 ? Properties{{"load", fmt::format("{:.2f}", load)}}
                                   : Properties{};
}

std::uint64_t available_memory() {
  // Macs compress memory, so what is free understates what a process can have.
  const auto installed =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::max(supervisor::free_memory().value_or(0), installed / 2);
}

Conventions system_conventions() {
  const auto under = [](const char* prefix) {
    return std::filesystem::path(prefix) / "etc/OpenCL/vendors";
  };
  return {.library_path = "DYLD_FALLBACK_LIBRARY_PATH",
          .icd_worker = "bench-worker-icd",
          .vendors = under(exists(under("/opt/homebrew")) ? "/opt/homebrew"
                           : exists(under("/usr/local"))  ? "/usr/local"
                                                          : "/"),
          .framework = "/System/Library/Frameworks/OpenCL.framework/OpenCL"};
}

}  // namespace clbench::drivers
