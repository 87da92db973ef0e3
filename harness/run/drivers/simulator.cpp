#include "harness/run/drivers/simulator.hpp"

#include "harness/run/supervisor/process.hpp"
#include "harness/run/supervisor/supervisor.hpp"
#include "support/text.hpp"

namespace clbench::drivers {
namespace {

std::filesystem::path plugin() {
  return supervisor::Supervisor::own_library("libclbench-oclgrind.so");
}

}  // namespace

std::optional<Driver> installed_simulator() {
  const std::string path = supervisor::own_environment()["PATH"];
  for (const std::filesystem::path folder : split(path, ":")) {
    if (!exists(folder / "oclgrind")) continue;
    for (const char* libraries : {"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"}) {
      const auto library = canonical(folder / "oclgrind").parent_path().parent_path() / libraries /
                           ("liboclgrind-rt-icd" CLBENCH_LIBRARY_SUFFIX);
      if (!exists(library)) continue;
      return Driver{.build = {.name = "oclgrind",
                              .library = library,
                              .environment = {{"OCLGRIND_MAX_WGSIZE", "8192"},
                                              {"OCLGRIND_LOCAL_MEM_SIZE", "4194304"},
                                              {"OCLGRIND_CONSTANT_MEM_SIZE", "16777216"}}},
                    .trace = false};
    }
  }
  return std::nullopt;
}

Driver with_checks(Driver simulator, CheckLevel checks) {
  Properties& environment = simulator.build.environment;
  if (checks > CheckLevel::none && !plugin().empty()) environment["OCLGRIND_PLUGINS"] = plugin();
  if (checks >= CheckLevel::arithmetic) environment["CLBENCH_CHECK_ARITHMETIC"] = "1";
  if (checks >= CheckLevel::uninitialised) environment["OCLGRIND_UNINITIALIZED"] = "1";
  if (checks >= CheckLevel::same_writes) environment["OCLGRIND_UNIFORM_WRITES"] = "1";
  return simulator;
}

}  // namespace clbench::drivers
