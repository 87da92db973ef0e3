#include "workloads/known_bugs.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include "support/text.hpp"
#include "workloads/kernel_source.hpp"

namespace clbench::workloads {

/// Every file under runtime/bugs.
std::span<const EmbeddedFile> runtime_bug_files();

namespace {

std::string fact_in(std::string_view facts, const std::string& key) {
  const std::string start = "// " + key + ": ";
  for (const std::string_view line : split(facts, "\n")) {
    if (line.starts_with(start)) return std::string(line.substr(start.size()));
  }
  return {};
}

std::vector<std::string> list_in(std::string_view facts, const std::string& key) {
  const std::string line = fact_in(facts, key);
  std::vector<std::string> items;
  for (const std::string_view item : split(line, ",")) items.emplace_back(trimmed(item));
  return items;
}

std::vector<KnownBug> bugs_in(std::span<const EmbeddedFile> files, std::string_view folder,
                              const std::string& id_start) {
  std::vector<KnownBug> bugs;
  for (const EmbeddedFile& file : files) {
    if (!file.name.starts_with(folder)) continue;
    const std::string_view test = file.text.substr(0, file.text.find("\n// Fails on: "));
    const std::string_view facts = file.text.substr(test.size());
    bugs.push_back({id_start + std::filesystem::path(file.name).stem().string(), test,
                    list_in(facts, "Fails on"), list_in(facts, "Passes on"),
                    list_in(facts, "Signatures"), fact_in(facts, "Workaround"),
                    fact_in(facts, "Report"), !fact_in(facts, "A driver may refuse it").empty()});
  }
  return bugs;
}

}  // namespace

bool KnownBug::spares(const std::string& platform, const std::string& driver_version) const {
  const std::map<std::string, std::string> names{{"Portable Computing Language", "PoCL"},
                                                 {"Intel(R) OpenCL", "Intel"},
                                                 {"rusticl", "Rusticl"}};
  if (!names.contains(platform)) return false;
  const std::string build = names.at(platform) + ' ' + driver_version + ' ';
  return std::ranges::any_of(passes_on, [&](const std::string& one) {
    return glob_matches(glob_escaped(one) + "[!0-9]*", build);
  });
}

std::vector<KnownBug> known_kernel_bugs() {
  return bugs_in(kernel_files(), "known-bugs/", "kernel/");
}

std::vector<KnownBug> known_runtime_bugs() { return bugs_in(runtime_bug_files(), "", "runtime/"); }

std::vector<KnownBug> known_bugs() {
  std::vector<KnownBug> bugs = known_kernel_bugs();
  std::ranges::move(known_runtime_bugs(), std::back_inserter(bugs));
  return bugs;
}

}  // namespace clbench::workloads
