// What a program reports of its own, as parts of its outcome.
#pragma once

#include "harness/run/jobs/benchmark_json.hpp"
#include "harness/run/jobs/outcome.hpp"
#include "harness/run/jobs/task.hpp"
#include "harness/run/suites/test_list.hpp"

namespace clbench::jobs {

/// Where Google Benchmark would write: the file that its flag or its variable names.
class BenchmarkFile {
 public:
  /// Before the program starts.
  BenchmarkFile(const Command& command, const supervisor::ProcessSpec& spec);

  /// What the program wrote there in this attempt, or else printed.
  BenchmarkOutput read(const supervisor::ProcessEnd& end) const;

 private:
  std::filesystem::path path_;
  bool named_;
  FileStamp before_{""};
};

void add_benchmarks(Outcome& outcome, const BenchmarkOutput& output);

void add_metrics(Outcome& outcome, const std::vector<Metric>& metrics,
                 const supervisor::ProcessEnd& end);

/// Also settles the program's own end, which `outcome` holds. A bad exit status that failed tests
/// account for is no failure besides theirs, and results that are lost are an `error`.
void add_tests(Outcome& outcome, suites::TestList list, const Task& task);

}  // namespace clbench::jobs
