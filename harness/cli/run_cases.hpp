#pragma once

#include <functional>

#include "harness/capture/recording/calls_case.hpp"
#include "harness/cli/subcommand.hpp"
#include "harness/run/matrix/run_matrix.hpp"

namespace clbench::cli {

/// The flags of every subcommand that runs the matrix.
struct RunCommandLine {
  matrix::RunArguments arguments;
  std::string shard;
};

std::vector<Option> run_options(RunCommandLine& line);

using Explainer = std::function<recording::Explanation(const std::vector<Result>&)>;

/// Runs and stores the selected ones of `cases`, and prints the run, with what `explain` says of
/// it.
ExitStatus run_cases(const Invocation& invocation, RunCommandLine& line,
                     const std::vector<Case>& cases, const Explainer& explain = {});

}  // namespace clbench::cli
