#pragma once

#include <optional>
#include <string>
#include "harness/run/suites/test_list.hpp"

namespace clbench::suites {

/// The suite's own row, which is about all that its tests' rows do not cover.
struct SuiteResult {
  std::optional<Failure> failure;  ///< empty for a pass
  std::string finding;             ///< a remark on a pass, or ""
};

/// Decides a suite's own row from its tests and from `end`, the failure that its process's end
/// stands for. The suite passes only if it ran to its end and its tests explain its exit status, so
/// that a known failure of one test hides nothing else.
SuiteResult suite_result(const TestList& list, std::optional<Failure> end);

}  // namespace clbench::suites
