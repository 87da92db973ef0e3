// These functions add the tests, benchmarks and metrics that a program reports to its outcome.
#pragma once

#include "harness/run/jobs/benchmark_json.hpp"
#include "harness/run/jobs/outcome.hpp"
#include "harness/run/jobs/task.hpp"
#include "harness/run/suites/test_list.hpp"

namespace clbench::jobs {

/// The file to which Google Benchmark would write, as its flag or its variable names it.
class BenchmarkFile {
 public:
  /// It must be made before the program starts, so that a stale file is recognised.
  BenchmarkFile(const Command& command, const supervisor::ProcessSpec& spec);

  /// Returns the benchmarks that the program wrote to the file in this attempt, or else printed.
  BenchmarkOutput read(const supervisor::ProcessEnd& end) const;

 private:
  std::filesystem::path path_;
  bool named_;
  FileStamp before_{""};
};

void add_benchmarks(Outcome& outcome, const BenchmarkOutput& output);

void add_metrics(Outcome& outcome, const std::vector<Metric>& metrics,
                 const supervisor::ProcessEnd& end);

/// Adds a part for each test, and replaces the program's own result by the suite's.
void add_tests(Outcome& outcome, suites::TestList& list, const Task& task);

/// Turns the pass of a suite into a skip if it ran no test, benchmark or metric.
void skip_if_nothing_ran(Outcome& outcome, const suites::TestList& list);

}  // namespace clbench::jobs
