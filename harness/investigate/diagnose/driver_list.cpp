#include "harness/investigate/diagnose/driver_list.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "harness/judge/setup/paths.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/host.hpp"
#include "results/driver_variables.hpp"
#include "support/text.hpp"

namespace clbench::diagnose {
namespace {

namespace fs = std::filesystem;

/// The lib folder of the conda environment that holds the library, or an empty path.
fs::path conda_libraries_of(const fs::path& library) {
  for (fs::path folder = library; folder.has_relative_path(); folder = folder.parent_path()) {
    if (setup::is_present(folder / "conda-meta")) return folder / "lib";
  }
  return {};
}

config::DriverSettings entry_for(const setup::InstalledDriver& driver, const fs::path& file,
                                 const setup::Facts& facts) {
  config::DriverSettings entry{.name = driver.icd.empty() ? file.stem().stem() : driver.icd.stem(),
                               .icd = file};
  std::erase_if(entry.name, [](char letter) { return !glob_matches("[A-Za-z0-9._-]", {letter}); });
  if (entry.name.empty()) entry.name = "driver";
  // A wrapper script may have set these for the program alone.
  for (const auto& [name, value] : facts.environment) {
    const auto& patterns = driver.known.variables;
    const bool is_cache = std::ranges::count(drivers::cache_variables, name) != 0;
    if (!patterns.empty() && passes_filter(patterns, name) && !is_cache) entry.env[name] = value;
  }
  // A worker is in C++, and would otherwise give conda's driver the system's older libstdc++.
  const std::string variable = drivers::system_conventions().library_path;
  std::string path = setup::value_of(facts.environment, variable);
  if (const fs::path conda = conda_libraries_of(file); !conda.empty())
    path = conda.string() + (path.empty() ? "" : ":") + path;
  if (!path.empty()) entry.env[variable] = path;
  return entry;
}

toml::table table_of(const config::DriverSettings& entry) {
  toml::table table{{"name", entry.name}};
  if (!entry.icd.empty()) table.insert("icd", entry.icd);
  if (!entry.prefix.empty()) table.insert("prefix", entry.prefix.string());
  if (!entry.trace) table.insert("trace", false);
  Properties shown = entry.env;
  hide_credentials(shown);
  toml::table variables;
  for (const auto& [name, value] : shown) variables.insert(name, value);
  if (!variables.empty()) table.insert("env", std::move(variables));
  return table;
}

}  // namespace

std::string driver_list(const config::Settings& settings, const setup::Facts& facts) {
  std::vector<config::DriverSettings> entries = settings.drivers;
  std::set<fs::path> libraries;
  if (!entries.empty()) {
    for (const drivers::Driver& driver : drivers::find_drivers(settings))
      libraries.insert(setup::resolved(driver.build.library));
  }
  for (const setup::InstalledDriver& driver : facts.drivers) {
    if (driver.alone.devices().empty() || libraries.contains(setup::resolved(driver.library)))
      continue;
    const auto& openings = driver.alone.linker.openings;
    const fs::path file = openings.empty() ? driver.library : openings.front().path;
    if (!libraries.insert(setup::resolved(file)).second) continue;
    config::DriverSettings entry = entry_for(driver, fs::absolute(file), facts);
    const std::string stem = entry.name;
    for (int n = 2; std::ranges::count(entries, entry.name, &config::DriverSettings::name) != 0;
         ++n)
      entry.name = stem + '-' + std::to_string(n);
    entries.push_back(std::move(entry));
  }
  const std::string framework = drivers::system_conventions().framework;
  if (!framework.empty() && settings.drivers.empty())
    entries.push_back({.name = "apple", .icd = framework});
  toml::array tables;
  for (const config::DriverSettings& entry : entries) tables.push_back(table_of(entry));
  std::ostringstream text;
  text << driver_list_heading;
  if (!tables.empty()) text << toml::table{{"driver", std::move(tables)}} << '\n';
  return text.str();
}

}  // namespace clbench::diagnose
