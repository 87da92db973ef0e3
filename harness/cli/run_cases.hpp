#pragma once

#include "harness/cli/subcommand.hpp"
#include "harness/run/matrix/run_matrix.hpp"

namespace clbench::cli {

/// The flags of every subcommand that runs the matrix.
struct RunCommandLine {
  matrix::RunArguments arguments;
  std::string shard;
};

std::vector<Option> run_options(RunCommandLine& line);

/// Runs and stores the selected ones of `cases`, and prints the run.
ExitStatus run_cases(const Invocation& invocation, RunCommandLine& line,
                     const std::vector<Case>& cases);

}  // namespace clbench::cli
