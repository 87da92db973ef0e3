#pragma once

#include "harness/cli/subcommand.hpp"
#include "results/signature/groups.hpp"

namespace clbench::cli {

struct ShrinkArguments {
  std::string signature;
  std::string folder;
  signatures::FailureFilter filter;
  std::optional<double> minutes;
  std::optional<int> jobs;
  bool hang_device = false;
};

/// All of `bench shrink`. It makes a supervisor, so none may be alive. False if the user
/// interrupted it.
bool shrink_failure(const Invocation& invocation, const ShrinkArguments& arguments);

}  // namespace clbench::cli
