#include "harness/jobs/command.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/jobs/benchmark_json.hpp"
#include "support/text.hpp"

namespace clbench::jobs {
namespace {

// The shell's conventions, and Automake's for a skip.
constexpr int skip_exit = 77;
constexpr int not_executable_exit = 126;
constexpr int not_found_exit = 127;
constexpr int signal_exit_base = 128;

supervisor::ProcessSpec command_spec(const Task& task, const Command& command,
                                     const std::filesystem::path& folder) {
  Properties environment = drivers::driver_environment(*task.driver, folder);
  environment["BENCHMARK_OUT"] = folder / "benchmarks.json";
  environment["CLBENCH_DRIVER"] = task.driver->build.name;
  environment["CLBENCH_DEVICE"] = std::to_string(task.device->identity.index);
  for (const auto& [name, value] : command.env) environment[name] = value;
  // The shell only searches PATH: it never sees the arguments as code.
  std::vector<std::string> argv{"/bin/sh", "-c", "exec \"$@\"", "sh"};
  argv.insert(argv.end(), command.argv.begin(), command.argv.end());
  const drivers::ChildLimits& limits = task.limits;
  return {.argv = std::move(argv),
          .environment = std::move(environment),
          .folder = command.cwd,
          .timeout = limits.timeout,
          .memory_limit = limits.memory,
          .trace = limits.trace && task.driver->trace && command.trace,
          .keep_stdout = true};
}

std::optional<Failure> command_failure(supervisor::ProcessEnd end,
                                       const drivers::ChildLimits& limits) {
  const int code = end.exit_code;
  const bool exited = end.cause == supervisor::ProcessEnd::Cause::exited;
  if (exited && code == 0) return std::nullopt;
  // A shell or an interpreter between us and the crash turns it into an exit code.
  const int implied = code - signal_exit_base;
  const bool really_sent =
      end.traced ? end.fatal_signals.contains(implied) : supervisor::is_fault_signal(implied);
  if (exited && really_sent && end.signal != implied) {
    end.signal = implied;
    end.threads.clear();
  }
  if (exited && end.signal != 0 && code != skip_exit)
    end.cause = supervisor::ProcessEnd::Cause::signalled;

  Failure failure = drivers::failure_of(std::move(end), {.phase = Phase::command}, limits);
  if (!failure.exit_code) return failure;
  const bool never_began = code == not_executable_exit || code == not_found_exit;
  failure.status = code == skip_exit ? Status::skip : never_began ? Status::error : Status::wrong;
  failure.detail = fmt::format("{}exit status {}", never_began ? "it could not start: " : "", code);
  if (const auto lines = split(trimmed(failure.output), "\n"); !lines.empty()) {
    failure.detail += fmt::format(": {}", trimmed(lines.back().substr(0, 400)));
  }
  return failure;
}

/// Google Benchmark writes to the file that its flag or its variable names; others print.
std::string benchmark_output(const Command& command, supervisor::ProcessSpec spec,
                             std::string printed) {
  std::filesystem::path file = spec.environment["BENCHMARK_OUT"];
  constexpr std::string_view flag = "--benchmark_out=";
  for (const std::string& argument : command.argv) {
    if (argument.starts_with(flag)) file = argument.substr(flag.size());
  }
  file = command.cwd / file;
  return is_regular_file(file) && file_size(file) <= max_input_bytes ? read_file(file)
                                                                     : std::move(printed);
}

Part part_of(const std::string& name, ReportedBenchmark benchmark) {
  Part part{.name = name, .times_ns = std::move(benchmark.times_ns), .work = benchmark.work};
  if (benchmark.status != Status::pass) {
    part.failure = {.status = benchmark.status,
                    .activity = {Phase::command, "", name},
                    .detail = benchmark.message};
  }
  return part;
}

}  // namespace

Outcome run_command_job(RunContext& context, const Task& task) {
  const auto& command = std::get<Command>(task.job->payload);
  const TemporaryFolder folder(context.supervisor.scratch());
  const bool warm = context.caches.lend(task.cache_key(), folder.path());
  supervisor::ProcessSpec spec = command_spec(task, command, folder.path());
  Outcome outcome{.job = task.job};
  supervisor::ProcessEnd end;
  try {
    end = supervisor::Child(context.supervisor, spec).wait();
  } catch (const InputError&) {
    outcome.failure = {
        .status = Status::error,
        .activity = {.phase = Phase::command},
        .detail = fmt::format("it could not start in the folder {}", command.cwd.string())};
    return outcome;
  }
  outcome.peak_memory = end.peak_memory;
  const double wall_ns = end.wall.count() * 1e9;
  std::string printed = std::move(end.kept_stdout);
  outcome.failure = command_failure(std::move(end), task.limits);
  if (outcome.failure) {
    drivers::excuse_if_disk_full(*outcome.failure, folder.path());
    return outcome;
  }
  if (!warm) context.caches.keep(task.cache_key(), folder.path());
  if (!task.job->timed) return outcome;
  outcome.samples = {{.host_ns = wall_ns}};
  for (auto& [name, benchmark] :
       reported_benchmarks(benchmark_output(command, std::move(spec), std::move(printed)))) {
    outcome.parts.push_back(part_of(name, std::move(benchmark)));
  }
  return outcome;
}

}  // namespace clbench::jobs
