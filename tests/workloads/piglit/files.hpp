#pragma once

#include <gmock/gmock.h>

#include "tests/workloads/recipes.hpp"
#include "workloads/piglit/recipe.hpp"

namespace clbench::testing {

/// Where Debian's `piglit` package puts its files.
inline const std::filesystem::path piglit_folder = CLBENCH_LIBRARY_DIR "/piglit";

/// A .cl file with one test. With no `config`, `test` starts on line 6.
inline std::string one_test(const std::string& test, const std::string& config = "") {
  return "/*!\n[config]\nkernel_name: k\n" + config + "\n[test]\n" + test +
         "\n!*/\nkernel void k() {}\nkernel void j() {}\n";
}

inline Recipe recipe_from(const std::string& text, const DeviceFacts& device = {}) {
  return workloads::piglit::recipe_of(workloads::piglit::parse_program_test(text, "t.cl"), device);
}

inline Plan plan_from(const std::string& text, const DeviceFacts& device = {}) {
  return std::get<Plan>(recipe_from(text, device));
}

/// What the check says when the plan's first buffer ends up as `values`; empty on a pass.
template <class T>
std::string complaint(const Plan& plan, const std::vector<T>& values) {
  const auto mismatch = verdict_of(plan, {{bytes_of_each(values)}});
  return mismatch ? mismatch->detail : "";
}

}  // namespace clbench::testing
