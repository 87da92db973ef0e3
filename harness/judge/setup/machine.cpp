#include "harness/judge/setup/machine.hpp"

#include <fcntl.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "harness/judge/setup/paths.hpp"
#include "harness/run/drivers/host.hpp"
#include "harness/run/supervisor/system.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

namespace fs = std::filesystem;

std::string word_in(const fs::path& file) { return std::string(trimmed(start_of(file))); }

/// Only opening a node shows what access lists and control groups allow.
DeviceNode node_at(const fs::path& root, const std::string& pattern) {
  DeviceNode node{.path = pattern};
  for (const fs::path& file : matching_files({pattern}, root)) {
    node.path = "/" / file.lexically_relative(root);
    const int descriptor = open(file.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
    const int error = errno;
    if (descriptor >= 0) close(descriptor);
    if (descriptor >= 0 || (error != EACCES && error != EPERM))
      return {node.path, DeviceNode::Access::open};
    node.access = error == EACCES ? DeviceNode::Access::denied : DeviceNode::Access::blocked;
    struct stat status {};
    if (stat(file.c_str(), &status) != 0 || status.st_gid == 0 || (status.st_mode & S_IWGRP) == 0)
      continue;
    const group* owner = getgrgid(status.st_gid);
    node.group = owner != nullptr ? owner->gr_name : std::to_string(status.st_gid);
  }
  return node;
}

Gpu gpu_at(const fs::path& root, const fs::path& device, const KnownGpu& known) {
  std::error_code unbound;
  const std::string id = word_in(device / "device");
  Gpu gpu{.known = known,
          .address = device.filename(),
          .device_id = id.substr(id.starts_with("0x") ? 2 : 0),
          .module = read_symlink(device / "driver", unbound).filename()};
  gpu.module_version = word_in(root / "sys/module" / gpu.module / "version");
  for (const std::string& pattern : known.nodes) gpu.nodes.push_back(node_at(root, pattern));
  if (known.nodes.empty()) {
    const auto render = matching_files({"/drm/renderD*"}, device);
    gpu.nodes.push_back(
        node_at(root, "/dev/dri/" + (render.empty() ? "renderD*" : render[0].filename().string())));
  }
  return gpu;
}

void find_sandbox(Machine& machine, const fs::path& root, const Properties& environment) {
  const std::vector<std::pair<const char*, const char*>> marks{
      {"flatpak", "$FLATPAK_ID"},       {"snap", "$SNAP_NAME"},    {"apptainer", "/.singularity.d"},
      {"podman", "/run/.containerenv"}, {"docker", "/.dockerenv"}, {"slurm", "$SLURM_JOB_ID"}};
  for (const auto& [sandbox, mark] : marks) {
    const std::string id = expanded(mark, environment);
    if (*mark == '$' ? id.empty() : matching_files({mark}, root).empty()) continue;
    machine.sandbox = sandbox;
    machine.sandbox_id = id;
    return;
  }
}

void find_system(Machine& machine, const fs::path& root) {
  Properties release;
  const std::string text = start_of(root / "etc/os-release");
  for (const std::string_view line : split(text, "\n")) {
    const auto parts = split(line, "=\"'");
    if (parts.size() > 1) release.emplace(parts[0], parts[1]);
  }
  const std::string ids = release["ID"] + ' ' + release["ID_LIKE"];
  const auto systems = split(ids, " ");
  machine.commands = package_commands({systems.begin(), systems.end()});
  machine.system = drivers::system_build();
  if (release.contains("PRETTY_NAME")) machine.system.insert(0, release["PRETTY_NAME"] + ", ");
}

}  // namespace

std::string architecture_of(const fs::path& file) {
  constexpr std::size_t machine_field = 18;
  const std::string header = start_of(file, machine_field + 2);
  if (header.size() < machine_field + 2 || !header.starts_with("\177ELF")) return {};
  const std::map<int, const char*> names{{3, "32-bit x86"},   {21, "64-bit PowerPC"},
                                         {40, "32-bit Arm"},  {62, "x86-64"},
                                         {183, "64-bit Arm"}, {243, "RISC-V"}};
  const auto name = names.find(static_cast<unsigned char>(header[machine_field]));
  return name == names.end() ? "another processor" : name->second;
}

Machine examine_machine(const fs::path& root, const Known& known, const Properties& environment) {
  Machine machine{.architecture = architecture_of(supervisor::own_program()),
                  .is_wsl = is_present(root / "dev/dxg"),
                  .is_root = geteuid() == 0};
  find_system(machine, root);
  find_sandbox(machine, root, environment);
  for (const fs::path& device : matching_files({"/sys/bus/pci/devices/*"}, root)) {
    const auto vendor =
        std::ranges::find(known.gpus, word_in(device / "vendor"), &KnownGpu::vendor);
    if (vendor == known.gpus.end()) continue;
    Gpu gpu = gpu_at(root, device, *vendor);
    // Class 3 is for displays. AMD's cards for computing have another, and so do Intel's NPUs.
    const bool is_gpu = word_in(device / "class").starts_with("0x03") ||
                        std::ranges::count(vendor->modules, gpu.module) != 0;
    // A GPU that is bound to vfio-pci has been set aside for a virtual machine.
    if (is_gpu && gpu.module != "vfio-pci") machine.gpus.push_back(std::move(gpu));
  }
  for (const KnownDriver& driver : known.drivers) {
    for (const std::string& node : driver.nodes)
      machine.driver_nodes.push_back(node_at(root, node));
  }
  return machine;
}

}  // namespace clbench::setup
