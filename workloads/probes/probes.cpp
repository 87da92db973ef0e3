#include <fmt/format.h>

#include "workloads/families.hpp"
#include "workloads/probes/kernel_probes.hpp"

namespace clbench::workloads {
namespace {

struct KernelProbe {
  std::string_view name;
  std::string_view section;
  Recipe (*make)(const DeviceFacts&);
};

constexpr KernelProbe kernel_probes[] = {{"struct-arguments", "5.7.2", struct_arguments_probe},
                                         {"chunked-fill", "6.1.1", chunked_fill_probe},
                                         {"wide-stencil", "6.12.8", wide_stencil_probe}};

constexpr std::string_view math_prefix = "math/";

/// Makes a wrong result name the section that it breaks.
Recipe citing(std::string_view section, Recipe recipe) {
  if (auto* plan = std::get_if<Plan>(&recipe)) {
    plan->oracle.citation = fmt::format("OpenCL 1.2, section {}", section);
  }
  return recipe;
}

Recipe prepare_probe(const Parameters& parameters, const DeviceFacts& device) {
  const std::string& name = parameters.text("name");
  if (name.starts_with(math_prefix)) {
    // Section 7.4 sets no limit for these two, so only their definition can be broken.
    const bool unlimited = name.starts_with("math/lgamma");
    return citing(unlimited ? "6.12.2" : "7.4",
                  math_probe(name.substr(math_prefix.size()), device));
  }
  for (const KernelProbe& probe : kernel_probes) {
    if (probe.name == name) return citing(probe.section, probe.make(device));
  }
  return ApiProbe{name};
}

std::vector<Case> probe_cases() {
  std::vector<Case> cases;
  const auto add = [&](const std::string& name) {
    cases.push_back({"probe/" + name, "probe", {{"name", name}}, {"portability", "nightly"}});
  };
  for (const char* name :
       {"versions", "profiling-clock", "work-groups", "out-of-order", "include/plain",
        "include/quoted", "include/space", "include/non-ascii", "binary/reload",
        "binary/several-devices", "binary/from-binary", "callback/context", "callback/build",
        "callback/build-warning", "callback/event", "callback/destructor"}) {
    add(name);
  }
  for (const KernelProbe& probe : kernel_probes) add(std::string(probe.name));
  for (const std::string& name : math_probe_names()) add(std::string(math_prefix) + name);
  return cases;
}

}  // namespace

Workload probe_workload() { return {"probe", {}, {}, probe_cases, prepare_probe}; }

}  // namespace clbench::workloads
