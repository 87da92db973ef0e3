#pragma once

#include <string>
#include <vector>

#include "harness/cli/subcommand.hpp"

namespace clbench::cli {

inline constexpr const char* program_summary = "Benchmarks and regression tests for OpenCL drivers";
inline constexpr const char* exit_status_summary =
    "0 nothing to act on; 1 a failure or a regression; 2 bad usage, bad input, or nothing could "
    "run";

/// The values of the flags that subcommands share.
struct CommonArguments {
  std::string config;
  std::string database = "bench.db";
  std::string format;
};

/// A subcommand's own options, then the shared ones, which point into `common`.
std::vector<Option> all_options(const Subcommand& subcommand, CommonArguments& common);

/// Parses the arguments and runs the subcommand that they name.
ExitStatus run_command_line(int argc, char** argv);

}  // namespace clbench::cli
