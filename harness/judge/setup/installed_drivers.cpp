#include "harness/judge/setup/installed_drivers.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "harness/judge/setup/paths.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

namespace fs = std::filesystem;

InstalledDriver driver_named_in(const fs::path& icd) {
  InstalledDriver driver{.icd = icd, .icd_text = start_of(icd)};
  if (access(icd.c_str(), R_OK) != 0) {
    driver.icd_dangles = errno == ENOENT;
    driver.icd_error = std::strerror(errno);
  }
  const auto lines = split(trimmed(without_byte_order_mark(driver.icd_text)), "\r\n");
  if (!lines.empty()) driver.library = trimmed(lines.front());
  return driver;
}

std::vector<InstalledDriver> drivers_at(const fs::path& place, const Loader& loader,
                                        const Properties& environment) {
  std::vector<InstalledDriver> drivers;
  std::error_code absent;
  const bool is_chosen = place == value_of(environment, "OCL_ICD_VENDORS");
  if (is_directory(place, absent)) {
    std::vector<std::string> patterns{"/*.icd"};
    // Conda's loader reads subfolders, one of which is a link to the system's folder.
    if (!loader.conda_prefix.empty()) patterns.emplace_back("/*/*.icd");
    for (const fs::path& icd : matching_files(patterns, place))
      drivers.push_back(driver_named_in(icd));
  } else if (place.extension() == ".icd") {
    if (is_present(place) && loader.is_ocl_icd) drivers.push_back(driver_named_in(place));
  } else if (place.filename().string().find(".so") != std::string::npos &&
             (loader.is_ocl_icd || !is_chosen)) {
    drivers.push_back(
        {.variable = is_chosen ? "OCL_ICD_VENDORS" : "OCL_ICD_FILENAMES", .library = place});
  }
  return drivers;
}

bool is_among(const std::vector<InstalledDriver>& drivers, const InstalledDriver& driver) {
  return std::ranges::any_of(drivers, [&](const InstalledDriver& other) {
    return resolved(other.library) == resolved(driver.library);
  });
}

}  // namespace

std::vector<InstalledDriver> installed_drivers(const Loader& loader, const Known& known,
                                               const fs::path& root,
                                               const Properties& environment) {
  std::vector<InstalledDriver> drivers;
  for (const fs::path& place : loader.places) {
    for (InstalledDriver& driver : drivers_at(place, loader, environment))
      drivers.emplace_back(std::move(driver)).registered = true;
  }
  const auto add = [&](InstalledDriver driver) {
    if (!driver.library.empty() && !is_among(drivers, driver)) drivers.push_back(std::move(driver));
  };
  for (const fs::path& folder : matching_files(known.icd_folders, root, environment)) {
    for (const fs::path& icd : matching_files({"/*.icd"}, folder)) add(driver_named_in(icd));
  }
  for (const KnownDriver& entry : known.drivers) {
    const bool is_named = std::ranges::any_of(drivers, [&](const InstalledDriver& driver) {
      return known.driver_of(driver.library).name == entry.name &&
             (!driver.library.starts_with('/') || is_present(driver.library));
    });
    if (is_named) continue;
    // Only the dynamic linker can say whether a bare name leads anywhere.
    for (const std::string& library : entry.libraries) {
      if (library.find('/') == std::string::npos) add({.library = library});
      for (const fs::path& file : matching_files({library}, root, environment))
        add({.library = file});
    }
  }
  for (InstalledDriver& driver : drivers) driver.known = known.driver_of(driver.library);
  return drivers;
}

}  // namespace clbench::setup
