#include "harness/investigate/workaround/switches.hpp"

#include <toml++/toml.h>
#include <climits>
#include <cstdlib>
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace clbench::workaround {

/// Every file under data/.
std::span<const EmbeddedFile> switch_files();

namespace {

/// Calls `take` with each item of this list in each entry for the platform.
template <class Take>
void for_each_listed(const std::string& platform, const char* list, Take take) {
  const toml::table table = toml::parse(embedded_text(switch_files(), "switches.toml"));
  for (const toml::node& entry : *table["platform"].as_array()) {
    const toml::node_view fields(entry);
    std::vector<std::string> patterns;
    for (const toml::node& pattern : *fields["platforms"].as_array())
      patterns.emplace_back(pattern.value_or(""));
    if (!passes_filter(patterns, platform) || !fields[list]) continue;
    for (const toml::node& item : *fields[list].as_array()) take(toml::node_view(item));
  }
}

}  // namespace

std::pair<std::string, std::string> variable_of(std::string_view setting) {
  const auto parts = split(setting, "=");
  return {std::string(parts.at(0)), std::string(parts.at(1))};
}

std::vector<Workaround> switches_for(const DriverBuild& driver) {
  const int major = std::atoi(driver.version.c_str());
  Properties cache_off;
  for_each_listed(driver.platform, "cache_off", [&](toml::node_view<const toml::node> one) {
    cache_off.insert(variable_of(one.value_or("")));
  });
  std::vector<Workaround> switches;
  for_each_listed(driver.platform, "switches", [&](toml::node_view<const toml::node> one) {
    if (one["since"].value_or(0) > major || major >= one["before"].value_or(INT_MAX)) return;
    Workaround change{.options = one["options"].value_or(""), .effect = one["effect"].value_or("")};
    if (one["env"]) {
      if (one["changes_code"].value_or(true)) change.env = cache_off;
      change.env.insert(variable_of(one["env"].value_or("")));
    }
    switches.push_back(std::move(change));
  });
  return switches;
}

std::vector<std::string> diagnostic_settings_for(const std::string& platform) {
  std::vector<std::string> settings;
  for_each_listed(platform, "diagnostic_settings", [&](toml::node_view<const toml::node> one) {
    settings.emplace_back(one.value_or(""));
  });
  return settings;
}

}  // namespace clbench::workaround
