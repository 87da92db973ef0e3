#include "harness/run/drivers/discovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/run/drivers/host.hpp"
#include "harness/run/supervisor/process.hpp"
#include "harness/run/supervisor/system.hpp"
#include "results/driver_variables.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::drivers {
namespace {

namespace fs = std::filesystem;

constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

std::set<fs::path> icd_files_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().extension() == ".icd") files.insert(entry.path());
  }
  return files;
}

/// The library that an .icd file names, or `place` itself if it is no such file.
std::string library_named_by(const fs::path& place) {
  if (place.extension() != ".icd") return place;
  constexpr std::uintmax_t max_icd_bytes = 64 << 10;
  const std::string text = read_text(place, max_icd_bytes);
  const auto lines = split(trimmed(text), "\n");
  if (lines.empty())
    throw InputError(place.string() + " is empty; it should name the driver's library");
  return std::string(trimmed(lines.front()));
}

fs::path icd_under(const fs::path& prefix) {
  const fs::path folder = prefix / "etc/OpenCL/vendors";
  const auto files = icd_files_in(folder);
  if (files.size() == 1) return *files.begin();
  throw InputError(
      files.empty()
          ? fmt::format("{} has no .icd file; install the driver there, or correct 'prefix'",
                        folder.string())
          : fmt::format("{} has {} .icd files; choose one with 'icd'", folder.string(),
                        files.size()));
}

Driver located(const config::DriverSettings& settings) {
  Driver driver{
      .build = {.name = settings.name, .revision = settings.revision, .environment = settings.env},
      .prefix = settings.prefix,
      .trace = settings.trace,
      .baseline = settings.baseline};
  hide_credentials(driver.build.environment);
  for (const auto& [name, value] : settings.env) {
    if (driver.build.environment.at(name) != value) driver.credentials[name] = value;
  }
  driver.build.environment.merge(inherited_settings());
  try {
    driver.build.library = library_named_by(settings.icd.empty() ? icd_under(settings.prefix)
                                                                 : fs::path(settings.icd));
  } catch (const InputError& error) {
    driver.problem = error.what();
  }
  return driver;
}

/// Returns the .icd files and libraries that the loaders would use, given their variables.
std::vector<fs::path> registered_places() {
  Properties environment = supervisor::own_environment();
  std::vector<fs::path> places;
  fs::path vendors = environment["OPENCL_VENDOR_PATH"];
  if (vendors.empty()) vendors = system_conventions().vendors;
  if (const fs::path chosen = environment["OCL_ICD_VENDORS"]; !chosen.empty()) {
    vendors = chosen.extension() == ".icd" && exists(vendors / chosen) ? vendors / chosen : chosen;
  }
  if (is_directory(vendors)) {
    std::ranges::copy(icd_files_in(vendors), std::back_inserter(places));
  } else if (!environment["OCL_ICD_VENDORS"].empty()) {
    places.push_back(vendors);
  }
  for (const auto library : split(environment["OCL_ICD_FILENAMES"], ":"))
    places.emplace_back(library);
  return places;
}

/// "pocl" for pocl.icd and for libpocl.so.2.
std::string name_for(const fs::path& place) {
  if (place.extension() == ".icd") return place.stem();
  const std::string file = place.filename();
  if (file.starts_with("libnvidia-opencl")) return "nvidia";
  return file.substr(0, file.find(file.ends_with(".dylib") ? "." : ".so"))
      .substr(file.starts_with("lib") ? 3 : 0);
}

/// Returns the conda environment that bench is installed in, unless a variable says where the
/// loaders are to look. Its drivers are the ones that its programs get.
fs::path own_conda_prefix() {
  Properties environment = supervisor::own_environment();
  const fs::path prefix = supervisor::own_program().parent_path().parent_path();
  const bool is_directed =
      !environment["OCL_ICD_VENDORS"].empty() || !environment["OPENCL_VENDOR_PATH"].empty();
  return !is_directed && exists(prefix / "conda-meta") ? prefix : fs::path();
}

std::vector<Driver> installed_drivers() {
  std::vector<Driver> drivers;
  std::set<std::string> names;
  const std::string framework = system_conventions().framework;
  if (!framework.empty())
    drivers.push_back(located({.name = *names.insert("apple").first, .icd = framework}));
  const auto unused_name_for = [&](const fs::path& place) {
    std::string name = name_for(place);
    while (!names.insert(name).second) name += '+';
    return name;
  };
  if (const fs::path prefix = own_conda_prefix(); !prefix.empty()) {
    for (const fs::path& file : icd_files_in(prefix / "etc/OpenCL/vendors"))
      drivers.push_back(located({.name = unused_name_for(file), .icd = file, .prefix = prefix}));
  }
  for (const fs::path& place : registered_places()) {
    drivers.push_back(located({.name = unused_name_for(place),
                               .icd = place.has_parent_path() ? absolute(place) : place}));
    if (place.extension() != ".icd") drivers.back().origin = Origin::library;
  }
  // Containers get NVIDIA's libraries but not its .icd file. Only loading it tells if it is there.
  if (framework.empty() && std::ranges::none_of(drivers, [](const Driver& driver) {
        return driver.build.name == "nvidia" ||
               driver.build.library.find("nvidia-opencl") != std::string::npos;
      })) {
    drivers.push_back(located({.name = "nvidia", .icd = nvidia_library}));
    drivers.back().origin = Origin::guess;
    drivers.back().note = fmt::format(
        "no .icd file names this library, so other programs will not find it; to register it, run "
        "`echo {} | sudo tee /etc/OpenCL/vendors/nvidia.icd`",
        nvidia_library);
  }
  return drivers;
}

}  // namespace

Properties inherited_settings() {
  Properties found = supervisor::own_environment();
  std::erase_if(found, [&](const auto& variable) {
    return !is_driver_variable(variable.first, variable.second);
  });
  for (const char* variable : cache_variables) found.erase(variable);
  return found;
}

std::vector<Driver> find_drivers(const config::Settings& settings) {
  if (settings.drivers.empty()) return installed_drivers();
  std::vector<Driver> drivers;
  for (const config::DriverSettings& entry : settings.drivers) {
    drivers.emplace_back(located(entry)).origin = Origin::user;
  }
  return drivers;
}

}  // namespace clbench::drivers
