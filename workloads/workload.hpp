#pragma once

#include <string>
#include <variant>
#include <vector>

#include "workloads/device_facts.hpp"
#include "workloads/parameters.hpp"
#include "workloads/plan.hpp"

namespace clbench {

/// One row of the matrix.
struct Case {
  std::string id;
  std::string workload;
  Parameters parameters;
  std::vector<std::string> suites;
  bool cpu_only = false;  ///< it can take a GPU down, so only `--device` puts it on one
};

/// The device lacks something, which `reason` names.
struct Skip {
  std::string reason;
};

/// A test of the OpenCL API that no plan can express. The worker knows it by name.
struct ApiProbe {
  std::string name;
};

using Recipe = std::variant<Plan, Skip, ApiProbe>;

/// A family of cases. It makes no OpenCL call.
struct Workload {
  std::string name;
  /// What a `[[case]]` may set; empty if users cannot make cases of it.
  std::vector<std::string> keys;
  /// Those of `keys` that name a file, and so are relative to the settings file.
  std::vector<std::string> file_keys;
  std::vector<Case> (*built_in_cases)() = nullptr;
  /// Throws ParameterError for bad parameters, and InputError for a bad file.
  Recipe (*prepare)(const Parameters&, const DeviceFacts&) = nullptr;
};

}  // namespace clbench
