#include <algorithm>

#include "harness/judge/setup/checks.hpp"
#include "harness/judge/setup/paths.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

void check_loader_loads(Checker& checker) {
  const Facts& facts = checker.facts;
  const std::string& error = facts.loader.test.load_error;
  // Every program of a conda environment may have a loader although the system has none.
  const Severity severity =
      std::ranges::any_of(facts.environment_loaders, [](auto& other) { return other.test.works(); })
          ? Severity::warning
          : Severity::error;
  const Properties values{{"error", error}, {"command", checker.command("loader")}};
  if (!glob_matches("libOpenCL*: cannot open shared object file*", error)) {
    checker.add("loader-broken", severity, values);
  } else if (facts.other_loaders.empty()) {
    checker.add("loader-missing", severity, values);
  } else {
    const std::filesystem::path& other = facts.other_loaders.front();
    checker.add("loader-missing/off-path", severity,
                {{"error", error}, {"other", other}, {"folder", other.parent_path()}});
  }
}

void check_loader_version(Checker& checker) {
  const Loader& loader = checker.facts.loader;
  for (const ListedPlatform& platform : loader.test.platforms) {
    if (platform.devices.empty() || !glob_matches("OpenCL [0-9].[0-9]*", platform.version))
      continue;
    const std::string offered = platform.version.substr(std::string_view("OpenCL ").size(), 3);
    // The load test knows no function that is newer than OpenCL 3.0.
    if (std::min<std::string>(offered, "3.0") <= loader.test.loader_version) continue;
    checker.add("loader-too-old", Severity::warning,
                {{"loader", loader.file},
                 {"version", loader.test.loader_version},
                 {"platform", platform.name},
                 {"offered", offered},
                 {"command", checker.install_loader()}});
    return;
  }
}

std::vector<ListedDevice> devices_beyond(const LoadTest& more, const LoadTest& fewer) {
  std::vector<ListedDevice> devices;
  for (const ListedPlatform& platform : more.platforms) {
    if (!fewer.death.empty() || !fewer.offers(platform.name, platform.version))
      devices.insert(devices.end(), platform.devices.begin(), platform.devices.end());
  }
  return devices;
}

void check_loader_variable(Checker& checker, const Cure& cure) {
  const Loader& loader = checker.facts.loader;
  Properties values{{"name", cure.name}, {"value", value_of(checker.facts.environment, cure.name)}};
  // A broken driver that the variable names is the graver problem.
  const Severity severity = has_error(checker.findings) ? Severity::warning : checker.loss;
  const std::vector<ListedDevice> hidden = devices_beyond(cure.result, loader.test);
  if (cure.kind == Cure::Kind::set) {
    values.insert({{"loader", loader.file}, {"folder", cure.value}});
    checker.add("variable-malformed", severity, values);
  } else if (cure.name == "OPENCL_LAYERS") {
    values.insert({{"subject", "the loader"}, {"failure", loader.test.failure()}});
    checker.add("variable-breaks", severity, values);
  } else if (!hidden.empty()) {
    values.emplace("hidden", names_of(hidden));
    checker.add("variable-hides", severity, values);
  }
  for (const ListedDevice& device : hidden) checker.explained_gpus.push_back(device.vendor);
}

void check_conflict(Checker& checker, const Facts::Conflict& conflict) {
  const InstalledDriver& second = checker.facts.drivers.at(conflict.second);
  const auto llvms = clashing_llvms(conflict.test.linker, conflict.test.output);
  checker.add(llvms ? "two-llvms" : "drivers-conflict", Severity::error,
              {{"first", checker.facts.drivers.at(conflict.first).title()},
               {"driver", second.title()},
               {"failure", conflict.test.death},
               {"llvms", llvms.value_or("")},
               {"output", last_words(conflict.test.output)},
               {"command", disabling_command(second)}});
}

void check_environment_loader(Checker& checker, const Loader& other) {
  const Facts& facts = checker.facts;
  const std::vector<ListedDevice> unseen = devices_beyond(facts.loader.test, other.test);
  const bool loses_gpu = std::ranges::count(unseen, "gpu", &ListedDevice::type) != 0;
  if (other.file.empty() || unseen.empty() || (other.test.works() && !loses_gpu)) return;
  checker.add("loader-sees-less", Severity::warning,
              {{"loader", other.file},
               {"places", places_of(other)},
               {"platforms", names_of(unseen)},
               {"command", other.conda_prefix.empty()
                               ? "export OCL_ICD_VENDORS=" +
                                     shell_quoted((facts.loader.default_folder / "").string())
                               : "conda install -p " + shell_quoted(other.conda_prefix) +
                                     " -c conda-forge ocl-icd-system"}});
}

}  // namespace

void check_loader(Checker& checker) {
  const Facts& facts = checker.facts;
  const Loader& loader = facts.loader;
  if (!loader.test.load_error.empty()) return check_loader_loads(checker);
  if (loader.places.empty() && loader.test.platforms.empty() && loader.test.death.empty() &&
      !facts.other_loaders.empty()) {
    for (const Gpu& gpu : facts.machine.gpus) checker.explained_gpus.push_back(gpu.known.vendor);
    return checker.add("loader-broken/stub", Severity::error,
                       {{"loader", loader.file}, {"other", facts.other_loaders.front()}});
  }
  if (facts.conflict) check_conflict(checker, *facts.conflict);
  if (loader.cure) check_loader_variable(checker, *loader.cure);
  if (!loader.test.death.empty() && !has_error(checker.findings)) {
    checker.add("loader-crashes", Severity::error,
                {{"loader", loader.file},
                 {"failure", loader.test.death},
                 {"output", last_words(loader.test.output)},
                 {"command", checker.install_loader()}});
  }
  check_loader_version(checker);
  for (const Loader& other : facts.environment_loaders) check_environment_loader(checker, other);
}

}  // namespace clbench::setup
