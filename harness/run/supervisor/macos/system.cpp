#include "harness/run/supervisor/system.hpp"

#include <libproc.h>
#include <mach/mach.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <array>

#include "harness/run/supervisor/apple/mach_o.hpp"
#include "harness/run/supervisor/watcher.hpp"
#include "support/file.hpp"

namespace clbench::supervisor {
namespace {

std::vector<pid_t> listed_processes(std::uint32_t kind, pid_t of) {
  const auto list = [&](void* into, std::size_t bytes) {
    const int filled =
        proc_listpids(kind, static_cast<std::uint32_t>(of), into, static_cast<int>(bytes));
    return static_cast<std::size_t>(std::max(filled, 0)) / sizeof(pid_t);
  };
  std::vector<pid_t> pids(list(nullptr, 0) + 64);  // more may start meanwhile
  pids.resize(list(pids.data(), pids.size() * sizeof(pid_t)));
  std::erase(pids, 0);
  return pids;
}

}  // namespace

std::unique_ptr<Watcher> new_tracer() { return nullptr; }

StackSources system_stack_sources() {
  return {with_home("~/Library/Logs/DiagnosticReports"), "/usr/bin/sample"};
}

Usage usage_of(const std::set<pid_t>& processes) {
  Usage usage;
  for (const pid_t process : processes) {
    rusage_info_v2 used{};
    if (proc_pid_rusage(process, RUSAGE_INFO_V2, reinterpret_cast<rusage_info_t*>(&used)) != 0)
      continue;
    usage.resident_bytes += used.ri_phys_footprint;
    usage.reads_and_writes += used.ri_diskio_bytesread + used.ri_diskio_byteswritten;
  }
  return usage;
}

std::optional<std::uint64_t> free_memory() {
  vm_statistics64_data_t pages{};
  mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
  const mach_port_t host = mach_host_self();
  const kern_return_t code =
      host_statistics64(host, HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages), &count);
  mach_port_deallocate(mach_task_self(), host);
  if (code != KERN_SUCCESS) return std::nullopt;
  // The system keeps few pages free, and gives up inactive ones when asked.
  return (std::uint64_t{pages.free_count} + pages.inactive_count + pages.purgeable_count) *
         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::set<std::filesystem::path> modules_of(pid_t pid) {
  std::set<std::filesystem::path> files;
  proc_regionwithpathinfo region{};
  for (std::uint64_t address = 0;
       proc_pidinfo(pid, PROC_PIDREGIONPATHINFO, address, &region, sizeof region) > 0;
       address = region.prp_prinfo.pri_address + region.prp_prinfo.pri_size) {
    const char* path = region.prp_vip.vip_path;
    if ((region.prp_prinfo.pri_protection & VM_PROT_EXECUTE) == 0 || *path != '/' ||
        std::string_view(path).find("dyld_shared_cache") != std::string_view::npos ||
        !files.insert(path).second)
      continue;
    // The framework is in the shared cache, and shows only in what links to it.
    for (const std::string& library : MachO(path).libraries()) {
      if (library.find("/OpenCL.framework/") != std::string::npos) files.insert(library);
    }
  }
  return files;
}

std::string build_id_of(const std::filesystem::path& file) { return MachO(file).uuid(); }

bool exports(const std::filesystem::path& file, std::string_view function) {
  return MachO(file).exports(function);
}

std::filesystem::path own_program() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  proc_pidpath(getpid(), path.data(), path.size());
  return path.data();
}

Seconds since_boot() {
  return std::chrono::nanoseconds(clock_gettime_nsec_np(CLOCK_MONOTONIC_RAW));
}

std::vector<pid_t> all_processes() { return listed_processes(PROC_ALL_PIDS, 0); }
std::vector<pid_t> children_of(pid_t process) { return listed_processes(PROC_PPID_ONLY, process); }

std::string environment_of(pid_t process) {
  // The program's path and its arguments come first, and no mark is ever one of those.
  std::array name{CTL_KERN, KERN_PROCARGS2, process};
  std::size_t bytes = 0;
  if (sysctl(name.data(), name.size(), nullptr, &bytes, nullptr, 0) != 0) return {};
  std::string texts(bytes += 4096, '\0');
  if (sysctl(name.data(), name.size(), texts.data(), &bytes, nullptr, 0) != 0) return {};
  return texts.substr(0, bytes);
}

void adopt_orphans() {}
std::vector<pid_t> adopted_processes() { return {}; }

void close_from(int descriptor) {
  // With no buffer, proc_pidinfo gives the room that the whole table of descriptors would take.
  const int table =
      proc_pidinfo(getpid(), PROC_PIDLISTFDS, 0, nullptr, 0) / int{PROC_PIDLISTFD_SIZE};
  for (; descriptor < std::max(table, 256); ++descriptor) close(descriptor);
}

void request_tracing() {}
void die_first_when_memory_runs_out() {}
void name_this_process(const char* /*name*/) {}

}  // namespace clbench::supervisor
