#pragma once

#include "plans/plan.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clbench {

/// One option of a program's build, together with its operand.
struct BuildOption {
  std::string text;   ///< as it was written: `-D X="a b"`
  std::string name;   ///< "-D", "-I", or the part before any `=`: "-cl-std"
  std::string value;  ///< the operand without its quotes: `X=a b`
};

/// Splits options at white space that is outside double quotes.
std::vector<BuildOption> split_options(std::string_view options);

/// Returns the options as one string, each as it was written.
std::string joined_options(std::span<const BuildOption> options);

bool has_option(std::string_view options, std::string_view name);

/// Returns the version that the last `-cl-std` asks for, as 12 for CL1.2, or 0 if there is none.
int requested_c_version(std::string_view options);

/// Returns the programs that are compiled to build this one: its units, or else itself.
std::vector<Program*> sources_of(Program& program);

/// Whether the program, or any of its units, is a binary, and so has no source.
bool has_binary(const Program& program);

/// Adds `options` to each compilation of the program.
void add_options(Program& program, std::string_view options);

}  // namespace clbench
