#pragma once

#include <string>
#include <vector>

#include "harness/cli/subcommand.hpp"

namespace clbench::cli {

/// The values of the flags that subcommands share.
struct CommonArguments {
  std::string config;
  std::string database = "bench.db";
  std::string format;
};

/// The options that every subcommand takes.
std::vector<Option> file_options(CommonArguments& common);

/// A subcommand's own options, then the shared ones, which point into `common`.
std::vector<Option> all_options(const Subcommand& subcommand, CommonArguments& common);

/// Parses the arguments and runs the subcommand that they name.
ExitStatus run_command_line(int argc, char** argv);

}  // namespace clbench::cli
