#include "harness/judge/setup/known.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>

#include "harness/config/table.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace clbench::setup {

/// Every file under data/.
std::span<const EmbeddedFile> data_files();

namespace {

toml::table parsed_data(const char* name) { return toml::parse(embedded_text(data_files(), name)); }

Properties texts_by_key(const config::SettingsTable& parent, const std::string& key) {
  const config::SettingsTable table = parent.table(key).value();
  Properties texts;
  for (const std::string& name : table.keys()) texts[name] = table.text(name);
  return texts;
}

}  // namespace

KnownDriver Known::driver_of(const std::string& library) const {
  const auto found = std::ranges::find_if(drivers, [&](const KnownDriver& driver) {
    return passes_filter(driver.patterns, std::filesystem::path(library).filename());
  });
  return found == drivers.end() ? KnownDriver() : *found;
}

Known read_known() {
  const toml::table file = parsed_data("known.toml");
  const config::SettingsTable top(file, "known.toml");
  Known known{top.texts("loader_variables"), top.texts("environment_loaders"),
              top.texts("system_loaders"), top.texts("icd_folders"), top.texts("library_folders")};
  for (const config::SettingsTable& entry : top.entries("driver")) {
    known.drivers.push_back({entry.text("name"), entry.texts("patterns"), entry.texts("libraries"),
                             entry.texts("gpus"), entry.texts("nodes"), entry.texts("hiding"),
                             entry.texts("variables"), entry.texts("enabling"),
                             entry.texts("programs"), entry.texts("opens"), entry.texts("cache")});
  }
  for (const config::SettingsTable& entry : top.entries("gpu")) {
    known.gpus.push_back({entry.text("vendor"), entry.text("name"), entry.text("driver"),
                          entry.text("create"), entry.texts("modules"), entry.texts("nodes"),
                          texts_by_key(entry, "container")});
  }
  return known;
}

Properties package_commands(const std::vector<std::string>& systems) {
  const toml::table file = parsed_data("known.toml");
  const auto entries = config::SettingsTable(file, "known.toml").entries("packages");
  Properties commands;
  const auto add = [&](const config::SettingsTable& entry) {
    commands.merge(texts_by_key(entry, "install"));
    commands.emplace("search", entry.text("search"));
  };
  for (const std::string& system : systems) {
    for (const config::SettingsTable& entry : entries) {
      if (std::ranges::count(entry.texts("systems"), system) != 0) add(entry);
    }
  }
  const bool is_known = !commands.empty();
  add(entries.front());
  if (!is_known) {
    for (auto& [name, command] : commands)
      command.insert(0, "# This is Debian's command. Use your system's equivalent.\n");
  }
  return commands;
}

std::string finding_shown_by(const std::string& output) {
  const toml::table file = parsed_data("known.toml");
  for (const auto& symptom : config::SettingsTable(file, "known.toml").entries("symptom")) {
    const std::vector<std::string> patterns = symptom.texts("lines");
    for (const std::string_view line : split(output, "\n")) {
      if (passes_filter(patterns, std::string(line))) return symptom.text("finding");
    }
  }
  return {};
}

Properties wording_of(const std::string& entry) {
  const toml::table file = parsed_data("findings.toml");
  return texts_by_key(config::SettingsTable(file, "findings.toml"), entry);
}

}  // namespace clbench::setup
