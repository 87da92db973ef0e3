#pragma once

#include <string>
#include <vector>

#include "harness/cli/subcommand.hpp"

namespace clbench::cli {

inline constexpr const char* program_summary =
    "Finds out whose fault an OpenCL failure is, and tests drivers for bugs and slowdowns.";
inline constexpr const char* exit_status_summary =
    "The exit status is 0 if there is nothing to act on, and 1 for a failure or a regression. It "
    "is 2 for bad usage or bad input, and if nothing could run.";

/// Returns the option as it is typed, as in "--out DIR".
std::string label_of(const Option& option);

/// Returns the form of a command, as in "bench repro [OPTIONS] --out DIR SIGNATURE".
std::string synopsis_of(const Subcommand& subcommand);

/// Returns the text of `bench --help`.
std::string overview_help(const std::vector<Subcommand>& subcommands);

/// Returns the text of `bench NAME --help`. `options` includes the shared ones.
std::string subcommand_help(const Subcommand& subcommand, const std::vector<Option>& options);

}  // namespace clbench::cli
