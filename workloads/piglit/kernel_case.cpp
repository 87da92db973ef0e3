#include "workloads/piglit/kernel_case.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/file.hpp"
#include "workloads/families.hpp"
#include "workloads/kernel_source.hpp"
#include "workloads/known_bugs.hpp"
#include "workloads/piglit/recipe.hpp"

namespace clbench::workloads {

namespace piglit {
namespace {

std::string kernel_id(const std::filesystem::path& file) {
  return "kernel/" + file.stem().string();
}

Planner planner_from(std::string_view text, const std::filesystem::path& file) {
  return std::bind_front(recipe_of, parse_program_test(text, file));
}

std::vector<Case> known_bug_cases() {
  std::vector<Case> cases;
  for (const KnownBug& bug : known_kernel_bugs()) {
    cases.push_back({.id = bug.case_id,
                     .family = "kernel",
                     .suites = {"known-bugs"},
                     .open = [bug]() -> Planner {
                       ProgramTest test = parse_program_test(bug.test, bug.case_id + ".cl");
                       test.program.may_fail = bug.may_be_refused;
                       return std::bind_front(recipe_of, std::move(test));
                     },
                     .dangerous = true});
  }
  return cases;
}

}  // namespace

Case kernel_case(const std::filesystem::path& file, std::vector<std::string> suites) {
  return {kernel_id(file), "kernel", {{"file", file.string()}}, std::move(suites), [file] {
            return planner_from(read_text(file), file);
          }};
}

Recipe built_in_test(const std::string& name, const DeviceFacts& device) {
  Recipe recipe = planner_from(kernel_source(name), name)(device);
  if (auto* plan = std::get_if<Plan>(&recipe)) plan->unchecked = false;
  return recipe;
}

}  // namespace piglit

Workload kernel_workload() { return {"kernel", {}, {}, piglit::known_bug_cases}; }

}  // namespace clbench::workloads
