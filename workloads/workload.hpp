#pragma once

#include <memory>
#include <string>
#include <vector>

#include "plans/case.hpp"
#include "workloads/check.hpp"

namespace clbench::workloads {

/// A family of cases. It makes no OpenCL call.
struct Workload {
  std::string name;
  /// What a `[[case]]` may set; empty if users cannot make cases of it.
  std::vector<std::string> keys;
  /// Those of `keys` that name a file. `prepare` finds the text of KEY's file under "KEY.text".
  std::vector<std::string> file_keys;
  /// The catalogue gives each its `open`, unless it has one.
  std::vector<Case> (*built_in_cases)() = nullptr;
  /// Throws ParameterError for bad parameters, and InputError for a file's bad text.
  Recipe (*prepare)(const Parameters&, const DeviceFacts&) = nullptr;
  /// For a plan whose oracle has a BuiltInCheck of this family, with these parameters.
  std::unique_ptr<Check> (*make_check)(const Parameters&, const Plan&) = nullptr;
};

}  // namespace clbench::workloads
