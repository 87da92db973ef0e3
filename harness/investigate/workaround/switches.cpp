#include "harness/investigate/workaround/switches.hpp"

#include <toml++/toml.h>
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

std::pair<std::string, std::string> name_and_value(std::string_view assignment) {
  const auto parts = split(assignment, "=");
  return {std::string(parts.at(0)), std::string(parts.at(1))};
}

}  // namespace

std::vector<Workaround> switches_for(const std::string& platform) {
  std::vector<Workaround> switches;
  for_each_listed(platform, "switches", [&](toml::node_view<const toml::node> one) {
    switches.push_back(
        {.options = one["options"].value_or(""), .effect = one["effect"].value_or("")});
    if (one["env"]) switches.back().env.insert(name_and_value(one["env"].value_or("")));
  });
  return switches;
}

std::vector<std::pair<std::string, std::string>> ladder_for(const std::string& platform) {
  std::vector<std::pair<std::string, std::string>> ladder;
  for_each_listed(platform, "ladder", [&](toml::node_view<const toml::node> one) {
    ladder.push_back(name_and_value(one.value_or("")));
  });
  return ladder;
}

}  // namespace clbench::workaround
