#include "harness/jobs/command.hpp"

#include <fmt/format.h>
#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <thread>
#include <vector>
#include "harness/drivers/host_trouble.hpp"
#include "harness/jobs/benchmark_json.hpp"
#include "harness/jobs/command_end.hpp"

namespace clbench::jobs {
namespace {

supervisor::ProcessSpec command_spec(const Task& task, const Command& command,
                                     const std::filesystem::path& folder) {
  Properties environment = drivers::driver_environment(*task.driver, folder);
  environment["BENCHMARK_OUT"] = folder / "benchmarks.json";
  environment["CLBENCH_DRIVER"] = task.driver->build.name;
  environment["CLBENCH_DEVICE"] = std::to_string(task.device->identity.index);
  for (const auto& [name, value] : command.env) environment[name] = value;
  // The shell only searches PATH: it never sees the arguments as code.
  std::vector<std::string> argv{"/bin/sh", "-c", "exec \"$@\"", "sh"};
  for (const std::string& argument : command.argv)
    argv.push_back(argv.back() == "-c" ? argument : with_home(argument));
  const drivers::ChildLimits& limits = task.limits;
  return {.argv = std::move(argv),
          .environment = std::move(environment),
          .folder = command.cwd,
          .timeout = limits.timeout,
          .memory_limit = limits.memory,
          .trace = limits.trace && task.driver->trace && command.trace,
          .keep_stdout = true};
}

/// Where Google Benchmark would write: the file that its flag or its variable names.
class BenchmarkFile {
 public:
  BenchmarkFile(const Command& command, const supervisor::ProcessSpec& spec)
      : path_(spec.environment.at("BENCHMARK_OUT")), named_(command.env.contains("BENCHMARK_OUT")) {
    constexpr std::string_view flag = "--benchmark_out=";
    for (const std::string& argument : command.argv) {
      if (!argument.starts_with(flag)) continue;
      path_ = argument.substr(flag.size());
      named_ = true;
    }
    path_ = command.cwd / path_;
    before_ = FileStamp(path_);
    // Files are dated by a coarse clock, which must tick before the next write can be told.
    if (before_.inode != 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }

  /// What the program wrote there in this attempt, or else printed.
  BenchmarkOutput read(const supervisor::ProcessEnd& end) const {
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

 private:
  std::filesystem::path path_;
  bool named_;
  FileStamp before_{""};
};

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

}  // namespace

Outcome run_command_job(RunContext& context, const Task& task) {
  const auto& command = std::get<Command>(task.job->payload);
  Outcome outcome{.job = task.job};
  if (!is_directory(command.cwd)) {
    outcome.failure = {
        .status = Status::error,
        .activity = {.phase = Phase::command},
        .detail = fmt::format("it could not start in the folder {}", command.cwd.string())};
    return outcome;
  }
  const TemporaryFolder folder(context.supervisor.scratch());
  const bool warm = context.caches.lend(task.cache_key(), folder.path());
  const drivers::SimulatorLog simulator_log(*task.driver, folder.path());
  supervisor::ProcessSpec spec = command_spec(task, command, folder.path());
  spec.environment = simulator_log.directed_here(std::move(spec.environment));
  const BenchmarkFile benchmarks(command, spec);

  const supervisor::ProcessEnd end = supervisor::Child(context.supervisor, std::move(spec)).wait();
  outcome.peak_memory = end.peak_memory;
  outcome.failure = simulator_log.finding(Phase::command);
  if (outcome.failure) return outcome;
  outcome.failure = command_failure(end, task);
  if (!outcome.failure) {
    if (const auto* fault = fault_in_driver(end, *task.driver)) {
      outcome.finding =
          fmt::format("it exited 0, though one of its processes died of {} in the driver",
                      supervisor::signal_name(fault->signal));
    }
    add_benchmarks(outcome, benchmarks.read(end));
  }
  if (outcome.failure) {
    drivers::excuse_shortage(*outcome.failure, folder.path());
    return outcome;
  }
  if (!warm) context.caches.keep(task.cache_key(), folder.path());
  if (task.job->timed) outcome.samples = {{.host_ns = end.wall.count() * 1e9}};
  return outcome;
}

}  // namespace clbench::jobs
