#include "harness/run/jobs/command_parts.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <thread>
#include "harness/run/suites/formats.hpp"
#include "harness/run/suites/suite_result.hpp"
#include "harness/run/suites/test_failure.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace clbench::jobs {

namespace {

std::vector<std::string> device_names(const drivers::Driver& driver) {
  std::vector<std::string> names;
  names.reserve(driver.devices.size());
  for (const drivers::DriverDevice& device : driver.devices) names.push_back(device.identity.name);
  return names;
}

}  // namespace

BenchmarkFile::BenchmarkFile(const Command& command, const supervisor::ProcessSpec& spec)
    : path_(spec.environment.at("BENCHMARK_OUT")), named_(command.env.contains("BENCHMARK_OUT")) {
  constexpr std::string_view flag = "--benchmark_out=";
  for (const std::string& argument : spec.argv) {
    if (!argument.starts_with(flag)) continue;
    path_ = argument.substr(flag.size());
    named_ = true;
  }
  path_ = command.cwd / path_;
  before_ = FileStamp(path_);
  // Files are dated by a coarse clock, which must tick before a new write can be noticed.
  if (before_.inode != 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

BenchmarkOutput BenchmarkFile::read(const supervisor::ProcessEnd& end) const {
  if (is_regular_file(path_) && FileStamp(path_) != before_) {
    if (file_size(path_) <= max_input_bytes) return benchmark_output_in(read_file(path_));
    return {.loss =
                fmt::format("its benchmarks' file is larger than {} MiB", max_input_bytes >> 20)};
  }
  BenchmarkOutput printed = benchmark_output_in(end.kept_stdout);
  if (end.stdout_cut)
    printed.note = "it printed too much for all of it to be searched for benchmarks";
  if (named_ && printed.benchmarks.empty() && is_regular_file(path_)) {
    printed.loss = fmt::format("it did not write {}, which is stale and was not read",
                               path_.filename().string());
  } else if (named_ && printed.benchmarks.empty() && !exists(path_)) {
    printed.loss = "it did not write " + path_.filename().string();
  }
  return printed;
}

void add_benchmarks(Outcome& outcome, const BenchmarkOutput& output) {
  for (const auto& [name, benchmark] : output.benchmarks) {
    Part& part = outcome.parts.emplace_back(
        Part{.name = name, .times_ns = benchmark.times_ns, .work = benchmark.work});
    if (benchmark.status == Status::pass) continue;
    part.failure = {.status = benchmark.status,
                    .activity = {Phase::command, "", name},
                    .detail = benchmark.message};
  }
  if (!output.note.empty()) outcome.finding = output.note;
  if (!output.loss.empty())
    outcome.failure = {
        .status = Status::error, .activity = {Phase::command}, .detail = output.loss};
}

void add_metrics(Outcome& outcome, const std::vector<Metric>& metrics,
                 const supervisor::ProcessEnd& end) {
  if (metrics.empty()) return;
  const std::string output = end.kept_stdout + '\n' + end.stderr_tail;
  for (const Metric& metric : metrics) {
    Part part{
        .name = metric.name,
        .fingerprint = hash_text(outcome.job->fingerprint + metric.unit + '\n' + metric.pattern)};
    try {
      const MetricReading reading = read_metric(metric, output);
      part.times_ns = {static_cast<float>(reading.ns)};
      part.work = reading.work;
    } catch (const InputError& error) {
      part.failure = {.status = Status::error,
                      .activity = {Phase::command},
                      .detail = error.what(),
                      .output = end.output};
    }
    outcome.parts.push_back(std::move(part));
  }
}

void add_tests(Outcome& outcome, suites::TestList& list, const Task& task) {
  suites::settle_names(list.tests, task.driver->build.platform, device_names(*task.driver));
  for (const suites::ReportedTest& test : list.tests) {
    Part& part = outcome.parts.emplace_back(Part{.name = test.name});
    if (test.status != Status::pass) part.failure = suites::failure_of(test);
  }
  suites::read_stop_flags(std::get<Command>(task.job->payload).argv, list);
  suites::SuiteResult suite = suites::suite_result(list, std::move(outcome.failure));
  outcome.failure = std::move(suite.failure);
  if (!suite.finding.empty()) outcome.finding = std::move(suite.finding);
}

void skip_if_nothing_ran(Outcome& outcome, const suites::TestList& list) {
  const auto is_skipped = [](const Part& part) {
    return part.failure && part.failure->status == Status::skip;
  };
  if (outcome.failure || !list.is_suite || !std::ranges::all_of(outcome.parts, is_skipped)) return;
  outcome.failure = {.status = Status::skip,
                     .activity = {Phase::command},
                     .detail = !outcome.parts.empty()     ? "it skipped every test"
                               : list.skip_reason.empty() ? "it ran no test"
                                                          : "it ran no test: " + list.skip_reason};
}

}  // namespace clbench::jobs
