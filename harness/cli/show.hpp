#pragma once

#include <optional>

#include "harness/capture/recording/calls_case.hpp"
#include "harness/cli/subcommand.hpp"
#include "results/store/store.hpp"

namespace clbench::cli {

/// Prints the run in the invocation's format: text, json or markdown. Returns whether any result
/// has an unexpected status other than `pass` or `skip`.
bool print_run(const Invocation& invocation, const store::Store& store, RunId run,
               const std::optional<recording::Explanation>& explanation = {});

}  // namespace clbench::cli
