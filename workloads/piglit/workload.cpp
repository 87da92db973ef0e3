#include "support/file.hpp"
#include "workloads/families.hpp"
#include "workloads/kernel_source.hpp"
#include "workloads/piglit/recipe.hpp"

namespace clbench {
namespace {

Recipe prepare_kernel_file(const Parameters& parameters, const DeviceFacts& device) {
  const bool embedded = parameters.has("embedded");
  const std::string& file = parameters.text(embedded ? "embedded" : "file");
  const std::string text = embedded ? kernel_source(file) : read_text(file);
  return piglit::recipe_of(piglit::parse_program_test(text, file), device);
}

std::vector<Case> known_bug_cases() {
  std::vector<Case> cases;
  for (const EmbeddedFile& file : kernel_files()) {
    if (!file.name.starts_with("known-bugs/")) continue;
    cases.push_back({.id = "kernel/" + std::filesystem::path(file.name).stem().string(),
                     .workload = "kernel",
                     .parameters = {{"embedded", std::string(file.name)}},
                     .suites = {"known-bugs"},
                     .cpu_only = true});
  }
  return cases;
}

}  // namespace

Workload kernel_workload() { return {"kernel", {}, {}, known_bug_cases, prepare_kernel_file}; }

}  // namespace clbench
