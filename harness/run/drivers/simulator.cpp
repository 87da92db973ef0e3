#include "harness/run/drivers/simulator.hpp"

#include "harness/run/supervisor/process.hpp"
#include "harness/run/supervisor/supervisor.hpp"
#include "plans/simulation.hpp"
#include "support/text.hpp"

namespace clbench::drivers {
namespace {

std::filesystem::path plugin() {
  return supervisor::Supervisor::own_library("libclbench-oclgrind.so");
}

/// Returns Oclgrind's driver, or an empty path. The plugin was built for a bundled one, if any.
std::filesystem::path simulator_library() {
  const std::string file = "liboclgrind-rt-icd" CLBENCH_LIBRARY_SUFFIX;
  if (auto bundled = supervisor::Supervisor::own_library("oclgrind/lib/" + file); !bundled.empty())
    return bundled;
  const std::string path = supervisor::own_environment()["PATH"];
  for (const std::filesystem::path folder : split(path, ":")) {
    if (!exists(folder / "oclgrind")) continue;
    for (const char* libraries : {"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"}) {
      auto library = canonical(folder / "oclgrind").parent_path().parent_path() / libraries / file;
      if (exists(library)) return library;
    }
  }
  return {};
}

}  // namespace

std::optional<Driver> installed_simulator() {
  const std::filesystem::path library = simulator_library();
  if (library.empty()) return std::nullopt;
  return Driver{.build = {.name = "oclgrind",
                          .library = library,
                          .environment = {{"OCLGRIND_MAX_WGSIZE", "8192"},
                                          {"OCLGRIND_LOCAL_MEM_SIZE", "4194304"},
                                          {"OCLGRIND_CONSTANT_MEM_SIZE", "16777216"}}},
                .trace = false};
}

std::string simulator_problem() {
  if (!installed_simulator())
    return "Oclgrind is not installed (on Debian, `apt install oclgrind`)";
  if (!plugin().empty()) return {};
  return "clbench was built without its plugin for Oclgrind (on Debian, `apt install "
         "liboclgrind-dev`, and build again)";
}

Driver reference_simulator(const std::filesystem::path& folder) {
  Driver simulator = installed_simulator().value();
  simulator.build.environment.insert({{"OCLGRIND_PLUGINS", plugin()},
                                      {simulation_folder_variable, folder},
                                      {"OCLGRIND_LOG", "/dev/null"},
                                      {"OCLGRIND_GLOBAL_MEM_SIZE", "4294967295"}});
  return simulator;
}

}  // namespace clbench::drivers
