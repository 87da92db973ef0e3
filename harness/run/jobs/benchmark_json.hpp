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

struct BenchmarkOutput {
  std::map<std::string, ReportedBenchmark> benchmarks;  ///< by name
  std::string note;                                     ///< of damage that cost nothing
  std::string loss;                                     ///< why benchmarks may be missing
};

/// Every Google Benchmark report that `text` holds. Drivers print too, so other text may stand
/// before, between and after them.
BenchmarkOutput benchmark_output_in(std::string_view text);

}  // namespace clbench::jobs
