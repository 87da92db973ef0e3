#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/judge/setup/checks.hpp"
#include "harness/judge/setup/paths.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

/// The command that lets the GPU into the sandbox.
std::string admitting_command(const Machine& machine, const Gpu& gpu) {
  if (machine.sandbox == "flatpak")
    return "flatpak override --user --device=all " + shell_quoted(machine.sandbox_id);
  if (machine.sandbox == "snap")
    return "sudo snap connect " + shell_quoted(machine.sandbox_id + ":opengl");
  if (machine.sandbox == "slurm") return "srun --gpus=1 --pty bash";
  const std::string tool = machine.sandbox.empty() ? "docker" : machine.sandbox;
  return fmt::format(
      "# On the host, start the container again with these options:\n{} run {} IMAGE", tool,
      value_of(gpu.known.container, tool));
}

bool check_node(Checker& checker, const Gpu& gpu, const DeviceNode& node) {
  using Access = DeviceNode::Access;
  if (node.access == Access::open) return false;
  const Machine& machine = checker.facts.machine;
  Properties values{{"gpu", gpu.title()}, {"node", node.path}, {"group", node.group}};
  const bool is_container = !machine.sandbox.empty() && machine.sandbox != "slurm";
  if (node.access == Access::blocked || (node.access == Access::missing && is_container)) {
    values.insert({{"sandbox", machine.sandbox.empty() ? "a control group" : machine.sandbox},
                   {"command", admitting_command(machine, gpu)}});
    checker.add("device-hidden", checker.loss, values);
  } else if (node.access == Access::missing) {
    values.emplace("command", gpu.known.create);
    checker.add("device-node-missing", checker.loss, values);
  } else {
    checker.add(node.group.empty() ? "device-permission/mode" : "device-permission", checker.loss,
                values);
  }
  return true;
}

bool check_module(Checker& checker, const Gpu& gpu) {
  const Facts& facts = checker.facts;
  if (std::ranges::count(gpu.known.modules, gpu.module) == 0) {
    checker.add("kernel-module-missing", checker.loss,
                {{"gpu", gpu.title()},
                 {"bound", gpu.module.empty() ? "no kernel module" : "the module " + gpu.module},
                 {"module", gpu.known.modules.at(0)}});
    return true;
  }
  if (gpu.module != "nvidia" || gpu.module_version.empty() ||
      facts.nvidia_library_version.empty() || facts.nvidia_library_version == gpu.module_version)
    return false;
  checker.add(gpu.known.container.contains(facts.machine.sandbox)
                  ? "kernel-module-mismatch/container"
                  : "kernel-module-mismatch",
              checker.loss,
              {{"gpu", gpu.title()},
               {"module_version", gpu.module_version},
               {"library_version", facts.nvidia_library_version},
               {"command", admitting_command(facts.machine, gpu)}});
  return true;
}

void check_gpu(Checker& checker, const Gpu& gpu) {
  const Facts& facts = checker.facts;
  std::vector<std::string> serving;
  std::vector<DeviceNode> nodes = gpu.nodes;
  for (const InstalledDriver& driver : facts.drivers) {
    // Rusticl comes with Mesa, and seldom because the user wants it for this GPU.
    if (std::ranges::count(driver.known.gpus, gpu.known.vendor) == 0 ||
        (!gpu.known.driver.empty() && driver.known.name != gpu.known.driver))
      continue;
    serving.push_back(driver.title());
    for (const DeviceNode& node : facts.machine.driver_nodes) {
      if (std::ranges::count(driver.known.nodes, node.path) != 0) nodes.push_back(node);
    }
  }
  const bool has_module = std::ranges::count(gpu.known.modules, gpu.module) != 0;
  // The driver's package brings the module and the nodes.
  const bool is_blocked =
      (has_module || !serving.empty()) &&
      (check_module(checker, gpu) || std::ranges::any_of(nodes, [&](const auto& node) {
         return check_node(checker, gpu, node);
       }));
  if (std::ranges::count(checker.explained_gpus, gpu.known.vendor) != 0) return;
  // A container's runtime supplies NVIDIA's libraries, which must match the host's module.
  const bool comes_from_host =
      gpu.module == "nvidia" && gpu.known.container.contains(facts.machine.sandbox);
  const Properties values{{"gpu", gpu.title()},
                          {"drivers", fmt::format("{}", fmt::join(serving, " or "))},
                          {"command", comes_from_host ? admitting_command(facts.machine, gpu)
                                                      : checker.command(gpu.known.name)}};
  if (serving.empty()) {
    checker.add("gpu-without-driver", checker.loss, values);
  } else if (!is_blocked) {
    checker.add("gpu-unsupported", checker.loss, values);
  }
}

}  // namespace

void check_gpus(Checker& checker) {
  const Facts& facts = checker.facts;
  // A loader that died has not shown what it would offer.
  if (!facts.loader.test.death.empty()) return;
  std::vector<std::string> checked;
  for (const Gpu& gpu : facts.machine.gpus) {
    const std::string& vendor = gpu.known.vendor;
    if (facts.offers_gpu_of(vendor) || std::ranges::count(checked, vendor) != 0) continue;
    checked.push_back(vendor);
    check_gpu(checker, gpu);
  }
  if (facts.machine.is_wsl && checker.explained_gpus.empty() &&
      std::ranges::count(facts.loader.test.devices(), "gpu", &ListedDevice::type) == 0)
    checker.add("wsl-without-driver", checker.loss, {{"command", checker.command("Intel")}});
}

}  // namespace clbench::setup
