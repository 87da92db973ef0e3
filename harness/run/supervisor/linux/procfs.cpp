#include "harness/run/supervisor/linux/procfs.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/text.hpp"

namespace clbench::supervisor {

std::string system_file(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return std::string(trimmed(content.str()));
}

std::string proc_file(pid_t pid, std::string_view name) {
  return system_file(fmt::format("/proc/{}/{}", pid, name));
}

std::string field_of(std::string_view text, std::string_view key) {
  for (const auto line : split(text, "\n")) {
    const auto colon = line.find(':');
    if (colon != std::string_view::npos && trimmed(line.substr(0, colon)) == key) {
      return std::string(trimmed(line.substr(colon + 1)));
    }
  }
  return {};
}

pid_t process_of(pid_t thread) {
  return std::atoi(field_of(proc_file(thread, "status"), "Tgid").c_str());
}

bool is_on_cpu(pid_t thread) {
  return field_of(proc_file(thread, "status"), "State").starts_with('R');
}

bool called_exit(pid_t thread) {
  return proc_file(thread, "syscall").starts_with(fmt::format("{} ", SYS_exit_group));
}

std::uint64_t resident_bytes(pid_t pid) {
  return std::strtoull(field_of(proc_file(pid, "status"), "VmRSS").c_str(), nullptr, 10) << 10;
}

std::uint64_t peak_resident_bytes(pid_t pid) {
  return std::strtoull(field_of(proc_file(pid, "status"), "VmHWM").c_str(), nullptr, 10) << 10;
}

std::vector<Mapping> mappings_of(pid_t pid) {
  std::vector<Mapping> mappings;
  std::istringstream lines(proc_file(pid, "maps"));
  for (std::string line; std::getline(lines, line);) {
    Mapping& mapping = mappings.emplace_back();
    std::istringstream fields(line);
    char dash = 0;
    std::string permissions;
    fields >> std::hex >> mapping.start >> dash >> mapping.end >> permissions;
    mapping.executable = permissions.find('x') != std::string::npos;
    if (const auto path = line.find_first_of("/["); path != std::string::npos) {
      mapping.path = line.substr(path, line.rfind(" (deleted)") - path);
    }
    const bool is_file = mapping.path.starts_with('/') && !mapping.path.starts_with("/memfd:") &&
                         mapping.path != "/dev/zero";
    if (!is_file && mapping.path != "[vdso]") mapping.path.clear();
  }
  return mappings;
}

}  // namespace clbench::supervisor
