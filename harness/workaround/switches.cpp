#include "harness/workaround/switches.hpp"

#include <toml++/toml.h>
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace clbench::workaround {

/// Every file under data/.
std::span<const EmbeddedFile> switch_files();

std::vector<Workaround> switches_for(const std::string& platform) {
  const toml::table table = toml::parse(embedded_text(switch_files(), "switches.toml"));
  std::vector<Workaround> switches;
  for (const toml::node& entry : *table["platform"].as_array()) {
    const toml::node_view fields(entry);
    std::vector<std::string> patterns;
    for (const toml::node& pattern : *fields["platforms"].as_array())
      patterns.emplace_back(pattern.value_or(""));
    if (!passes_filter(patterns, platform)) continue;
    for (const toml::node& item : *fields["switches"].as_array()) {
      const toml::node_view one(item);
      Workaround& added = switches.emplace_back(
          Workaround{.options = one["options"].value_or(""), .effect = one["effect"].value_or("")});
      if (const auto assignment = split(one["env"].value_or(std::string_view()), "=");
          assignment.size() == 2)
        added.env.emplace(assignment[0], assignment[1]);
    }
  }
  return switches;
}

}  // namespace clbench::workaround
