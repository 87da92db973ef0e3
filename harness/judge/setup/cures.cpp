#include "harness/judge/setup/cures.hpp"

#include <unistd.h>

#include <algorithm>

#include "harness/judge/setup/paths.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

namespace fs = std::filesystem;

LoadTester changed(LoadTester tester, const Cure& cure) {
  std::string& value = tester.environment[cure.name];
  switch (cure.kind) {
    case Cure::Kind::unset:
      tester.environment.erase(cure.name);
      break;
    case Cure::Kind::set:
    case Cure::Kind::empty_cache:
      value = cure.value;
      break;
    case Cure::Kind::library_path:
    case Cure::Kind::program_path:
      value = cure.value + (value.empty() ? "" : ":") + value;
      break;
  }
  return tester;
}

void add_unsettings(std::vector<Cure>& cures, const Properties& environment,
                    const std::vector<std::string>& patterns) {
  for (const auto& [name, value] : environment) {
    const bool is_new = std::ranges::count(cures, name, &Cure::name) == 0;
    if (is_new && !patterns.empty() && passes_filter(patterns, name))
      cures.push_back({Cure::Kind::unset, name, value});
  }
}

void add_search_paths(std::vector<Cure>& cures, const InstalledDriver& driver,
                      const std::string& file) {
  const Opening* opening = driver.alone.linker.opening_of(file);
  if (opening == nullptr || opening->path.empty()) return;
  // A driver's own libraries lie beside it or one folder up, and its programs in ../bin.
  const fs::path folder = resolved(opening->path).parent_path();
  cures.push_back({Cure::Kind::library_path, "LD_LIBRARY_PATH", folder});
  if (folder.parent_path().filename() == "lib")
    cures.push_back({Cure::Kind::library_path, "LD_LIBRARY_PATH", folder.parent_path()});
  if (driver.known.programs.empty()) return;
  for (const fs::path& programs : {folder.parent_path() / "bin", fs::path("/usr/bin")}) {
    if (is_present(programs)) cures.push_back({Cure::Kind::program_path, "PATH", programs});
  }
}

}  // namespace

std::optional<Cure> cure_for_loader(const LoadTester& tester, const Known& known,
                                    const Loader& loader) {
  if (loader.file.empty() || loader.test.timed_out) return std::nullopt;
  std::vector<Cure> cures;
  // Khronos's loader takes only a folder, and its older versions need the slash.
  const fs::path chosen = value_of(tester.environment, "OCL_ICD_VENDORS");
  if (!loader.is_ocl_icd && loader.test.platforms.empty() && chosen.has_filename()) {
    cures.push_back({Cure::Kind::set, "OCL_ICD_VENDORS",
                     (chosen.extension() == ".icd" ? chosen.parent_path() : chosen) / ""});
  }
  for (const std::string& name : known.loader_variables) {
    if (tester.environment.contains(name))
      cures.push_back({Cure::Kind::unset, name, tester.environment.at(name)});
  }
  const auto offered =
      loader.test.death.empty() ? loader.test.devices() : std::vector<ListedDevice>();
  const auto gpus_in = [](const std::vector<ListedDevice>& devices) {
    return std::ranges::count(devices, "gpu", &ListedDevice::type);
  };
  for (Cure& cure : cures) {
    cure.result = changed(tester, cure).test_loader(loader.file);
    const auto devices = cure.result.devices();
    if (cure.result.works() &&
        (devices.size() > offered.size() || gpus_in(devices) > gpus_in(offered)))
      return std::move(cure);
  }
  return std::nullopt;
}

std::optional<Cure> cure_for_driver(const LoadTester& tester, const InstalledDriver& driver,
                                    const std::string& file,
                                    const std::vector<fs::path>& library_folders) {
  if (driver.alone.timed_out || driver.alone.is_not_a_driver) return std::nullopt;
  const KnownDriver& known = driver.known;
  const TemporaryFolder cache(tester.supervisor.scratch());
  std::vector<Cure> cures;
  add_unsettings(cures, tester.environment, known.hiding);
  const bool works = driver.alone.works();
  // A GPU's driver that merely has no device is common, so it gets only the cheap experiments.
  const bool is_idle = !known.gpus.empty() && driver.alone.failure() == "offers no device";
  if (!works && !is_idle && !known.cache.empty())
    cures.push_back({Cure::Kind::empty_cache, known.cache.front().substr(1), cache.path()});
  if (!works) {
    add_unsettings(cures, tester.environment, known.variables);
    add_unsettings(cures, tester.environment, {"LD_LIBRARY_PATH", "LD_PRELOAD"});
    for (const char* name : {"TMPDIR", "TMP", "TEMP"}) {
      if (access((tester.folder / value_of(tester.environment, name)).c_str(), W_OK) != 0)
        add_unsettings(cures, tester.environment, {name});
    }
    if (!is_idle) add_search_paths(cures, driver, file);
    for (const fs::path& folder : library_folders) {
      if (std::ranges::any_of(driver.alone.linker.openings, [&](const Opening& opening) {
            return fs::path(opening.missing).is_relative() && !opening.missing.empty() &&
                   is_present(folder / opening.missing);
          }))
        cures.push_back({Cure::Kind::library_path, "LD_LIBRARY_PATH", folder});
    }
    for (const std::string& setting : known.enabling) {
      const auto parts = split(setting, "=");
      cures.push_back({Cure::Kind::set, std::string(parts.at(0)), std::string(parts.at(1))});
    }
  }
  for (Cure& cure : cures) {
    LoadTester retry = changed(tester, cure);
    retry.run_kernels &= !works && !is_idle;
    cure.result = retry.test_drivers({file});
    if (!cure.result.works()) continue;
    if (works ? cure.result.devices().size() > driver.alone.devices().size()
              // A driver that fails only now and then would make any change look like the cure.
              : is_idle || !tester.test_drivers({file}).works())
      return std::move(cure);
    if (!works) break;
  }
  return std::nullopt;
}

}  // namespace clbench::setup
