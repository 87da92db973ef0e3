#pragma once

#include "workloads/piglit/parser.hpp"

namespace clbench::piglit {

/// An `arg_out` and the buffer that holds it.
struct Expectation {
  TestArgument values;
  BufferId buffer{};
  bool flushes_denormals = false;  ///< the device may give 0 for a denormal float
};

/// What a buffer with no `arg_in` starts as: the poison, but for the elements where that would
/// pass for the expected value.
Contents unexpected_contents(const TestArgument& expected);

std::optional<Mismatch> compare(const Expectation& expectation, const Outputs& outputs,
                                const std::string& kernel);

}  // namespace clbench::piglit
