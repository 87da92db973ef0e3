#include "harness/matrix/command_attempt.hpp"

#include <fmt/format.h>

#include "harness/matrix/benchmark_json.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// The shell's conventions, and Automake's for a skip.
constexpr int skip_exit = 77;
constexpr int not_executable_exit = 126;
constexpr int not_found_exit = 127;
constexpr int signal_exit_base = 128;

ProcessSpec command_spec(const Rig& rig, const CommandSettings& command, const Lane& lane,
                         const std::filesystem::path& folder) {
  Properties environment = driver_environment(*lane.driver, folder);
  environment["BENCHMARK_OUT"] = folder / "benchmarks.json";
  environment["CLBENCH_DRIVER"] = lane.target->driver.name;
  environment["CLBENCH_DEVICE"] = std::to_string(lane.target->device.index);
  for (const auto& [name, value] : command.env) environment[name] = value;
  // The shell only searches PATH: it never sees the arguments as code.
  std::vector<std::string> argv{"/bin/sh", "-c", "exec \"$@\"", "sh"};
  argv.insert(argv.end(), command.argv.begin(), command.argv.end());
  const ChildLimits& limits = rig.options.limits;
  return {.argv = std::move(argv),
          .environment = std::move(environment),
          .folder = command.cwd,
          .timeout = limits.timeout,
          .memory_limit = limits.memory,
          .trace = limits.trace && lane.driver->trace && command.trace,
          .keep_stdout = true};
}

std::optional<Failure> command_failure(ProcessEnd end, const ChildLimits& limits) {
  const int code = end.exit_code;
  const bool exited = end.cause == ProcessEnd::Cause::exited;
  if (exited && code == 0) return std::nullopt;
  // A shell or an interpreter between us and the crash turns it into an exit code.
  const int implied = code - signal_exit_base;
  const bool really_sent =
      end.traced ? end.fatal_signals.contains(implied) : is_fault_signal(implied);
  if (exited && really_sent && end.signal != implied) {
    end.signal = implied;
    end.threads.clear();
  }
  if (exited && end.signal != 0 && code != skip_exit) end.cause = ProcessEnd::Cause::signalled;

  Failure failure = failure_of(std::move(end), {.phase = Phase::command}, limits);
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
std::string benchmark_output(const CommandSettings& command, ProcessSpec spec,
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

void add_benchmarks(MatrixCell& cell, const std::string& output) {
  for (auto& [name, reported] : reported_benchmarks(output)) {
    Result& result = cell.benchmarks
                         .try_emplace(name, Result{.case_id = cell.result.case_id + "/" + name,
                                                   .target = cell.result.target,
                                                   .status = reported.status,
                                                   .detail = reported.message,
                                                   .fingerprint = cell.result.fingerprint})
                         .first->second;
    ++result.attempts;
    if (reported.status == Status::wrong) {
      result.failures.push_back({.status = Status::wrong,
                                 .activity = {Phase::command, "", name},
                                 .detail = reported.message});
    } else if (reported.status == Status::pass) {
      if (!result.timing) result.timing = Timing{.clock = Clock::program, .work = reported.work};
      result.timing->rounds.push_back(std::move(reported.times_ns));
    }
  }
}

}  // namespace

void adopt_command(MatrixCell& cell, const CommandSettings& command) {
  std::string identity;
  for (const std::string& argument : command.argv) identity += argument + '\0';
  for (const auto& [name, value] : command.env)
    identity += fmt::format("\n{}={}{}", name, value, '\0');
  cell.result.fingerprint = hash_text(identity);
  cell.cache_key = fmt::format("{}\n{}", cell.lane->target->driver.name, cell.result.case_id);
  cell.timed = !cell.facts.simulator;
}

std::optional<Failure> attempt_command(const Rig& rig, const CommandSettings& command,
                                       MatrixCell& cell) {
  ++cell.result.attempts;
  const TemporaryFolder folder(rig.supervisor.scratch());
  const bool warm = rig.caches.lend(cell.cache_key, folder.path());
  ProcessSpec spec = command_spec(rig, command, *cell.lane, folder.path());
  ProcessEnd end;
  try {
    end = Child(rig.supervisor, spec).wait();
  } catch (const InputError&) {
    return Failure{
        .status = Status::error,
        .activity = {.phase = Phase::command},
        .detail = fmt::format("it could not start in the folder {}", command.cwd.string())};
  }
  const double wall_ns = end.wall.count() * 1e9;
  std::string printed = std::move(end.kept_stdout);
  auto failure = command_failure(std::move(end), rig.options.limits);
  if (failure) excuse_if_disk_full(*failure, folder.path());
  if (failure || !cell.result.failures.empty()) return failure;

  if (!warm) rig.caches.keep(cell.cache_key, folder.path());
  if (cell.timed) {
    cell.rounds.push_back({{.host_ns = wall_ns}});
    add_benchmarks(cell, benchmark_output(command, std::move(spec), std::move(printed)));
  }
  return std::nullopt;
}

}  // namespace clbench
