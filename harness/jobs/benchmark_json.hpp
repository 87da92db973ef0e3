#pragma once

#include <map>
#include <string>
#include <string_view>

#include "results/result.hpp"

namespace clbench::jobs {

/// One benchmark of a program's Google Benchmark output.
struct ReportedBenchmark {
  Status status = Status::pass;
  std::string message;
  RoundSamples times_ns;  ///< one for each repetition
  Work work;
};

/// The benchmarks in the Google Benchmark JSON that `output` holds, by name; none if it holds none.
/// Drivers print too, so other text may stand before and after it.
std::map<std::string, ReportedBenchmark> reported_benchmarks(std::string_view output);

}  // namespace clbench::jobs
