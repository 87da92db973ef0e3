#include "harness/run/jobs/command.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include "harness/run/drivers/host_trouble.hpp"
#include "harness/run/drivers/loaded.hpp"
#include "harness/run/jobs/command_end.hpp"
#include "harness/run/jobs/command_parts.hpp"
#include "harness/run/suites/formats.hpp"
#include "harness/run/suites/out_folder.hpp"
#include "results/names.hpp"

namespace clbench::jobs {
namespace {

std::vector<std::string> words_of(const Command& command) {
  std::vector<std::string> words = command.argv;
  for (const auto& variable : command.env) words.push_back(variable.second);
  return words;
}

Failure command_error(std::string cause) {
  return {
      .status = Status::error, .activity = {.phase = Phase::command}, .detail = std::move(cause)};
}

/// What a program did on another driver is neither to this one's credit nor its fault.
std::optional<Failure> wrong_driver(const supervisor::ProcessEnd& end,
                                    const drivers::Driver& driver) {
  const std::filesystem::path other = drivers::other_driver_among(end.modules, driver);
  if (other.empty()) return std::nullopt;
  return command_error(fmt::format(
      "it loaded {} {} {}; it must leave the choice to the loader, and OCL_ICD_VENDORS as it is",
      other.string(), end.modules.contains(driver.library_file) ? "as well as" : "in place of",
      driver.build.name));
}

constexpr const char* driver_unseen = "it was not seen to load the driver";

bool left_driver_alone(const supervisor::ProcessEnd& end, const drivers::Driver& driver) {
  return end.traced && !end.modules.contains(driver.library_file);
}

/// Returns what the user should know about a pass, or "".
std::string finding_in(const supervisor::ProcessEnd& end, const drivers::Driver& driver) {
  if (const auto* fault = fault_in_driver(end, driver)) {
    return fmt::format("it exited 0, though one of its processes died of {} in the driver",
                       supervisor::signal_name(fault->signal));
  }
  return left_driver_alone(end, driver) ? driver_unseen : "";
}

suites::TestList tests_of(suites::OutFolder& out, const supervisor::ProcessEnd& end) {
  suites::TestList list;
  out.read_results(list);
  suites::read_printed(end.kept_stdout, list);
  // A wrapper script hides its runner's flags.
  for (const std::vector<std::string>& argv : end.commands) suites::read_stop_flags(argv, list);
  if (end.stdout_cut && !list.tests.empty() && !list.unfinished.empty())
    list.note_damage("it printed too much for all of its tests to be read");
  return list;
}

void excuse_shortage(Outcome& outcome, const std::filesystem::path& folder) {
  if (outcome.failure) drivers::excuse_shortage(*outcome.failure, folder);
  for (Part& part : outcome.parts) {
    if (!part.failure || part.failure->status == Status::skip) continue;
    drivers::excuse_shortage(*part.failure, folder);
    // The host is slow to examine, and the first answer that it is sound holds for all the parts.
    if (part.failure->status != Status::error) return;
  }
}

bool has_failure(const Outcome& outcome) {
  return is_failure(outcome.status()) || std::ranges::any_of(outcome.parts, [](const Part& part) {
           return part.failure && is_failure(part.failure->status);
         });
}

}  // namespace

supervisor::ProcessSpec command_spec(const Task& task, const Command& command,
                                     const std::filesystem::path& folder) {
  const drivers::Driver& driver = *task.driver;
  const std::filesystem::path out = folder / "out";
  const auto filled_in = [&](const std::string& text) {
    return boost::replace_all_copy(boost::replace_all_copy(text, "{clbench.out}", out.string()),
                                   "{clbench.driver}", driver.build.name);
  };
  Properties environment = drivers::driver_environment(driver, folder);
  create_directories(out);
  environment["CLBENCH_OUT"] = out;
  environment["CL_CONFORMANCE_RESULTS_FILENAME"] = out / "opencl-cts.json";
  environment["BENCHMARK_OUT"] = folder / "benchmarks.json";
  environment["CLBENCH_DRIVER"] = driver.build.name;
  environment["CLBENCH_DEVICE"] = std::to_string(task.device->identity.index);
  // A desktop sets XDG_CACHE_HOME for every program, so only the settings count as a choice.
  if (!driver.build.environment.contains("XDG_CACHE_HOME")) {
    create_directories(folder / "program-cache");
    environment["XDG_CACHE_HOME"] = folder / "program-cache";
  }
  for (const auto& [name, value] : command.env) environment[name] = filled_in(value);
  // Only with R does pytest name the tests that it ran again. The other letters are its default.
  environment["PYTEST_ADDOPTS"].insert(0, "-rfER ");

  std::vector<std::string> argv;
  for (const std::string& argument : command.argv)
    argv.push_back(
        filled_in(!argv.empty() && argv.back() == "-c" ? argument : with_home(argument)));
  const drivers::ChildLimits& limits = task.limits;
  return {.argv = supervisor::searched_on_path(argv, environment),
          .environment = std::move(environment),
          .folder = command.cwd,
          .timeout = limits.timeout,
          .memory_limit = limits.memory,
          .trace = limits.trace && driver.trace && command.trace,
          .keep_stdout = true,
          .note_modules = true,
          .notes_command = suites::has_stop_flag,
          .may_leave_writers = [out] {
            std::error_code unreadable;
            return !is_empty(out, unreadable) && !unreadable;
          }};
}

Outcome run_command_job(RunContext& context, Task task) {
  const auto& command = std::get<Command>(task.job->payload);
  Outcome outcome{.job = task.job};
  if (!is_directory(command.cwd)) {
    outcome.failure = command_error("it could not start in the folder " + command.cwd.string());
    return outcome;
  }
  if (command.timeout_s) task.limits.timeout = Seconds(*command.timeout_s);
  const TemporaryFolder folder(context.supervisor.scratch());
  const bool warm = context.caches.lend(task.cache_key(), folder.path());
  const drivers::SimulatorLog simulator_log(*task.driver, folder.path());
  supervisor::ProcessSpec spec = command_spec(task, command, folder.path());
  spec.environment = simulator_log.directed_here(std::move(spec.environment));
  const BenchmarkFile benchmarks(command, spec);
  const supervisor::ProcessEnd end = supervisor::Child(context.supervisor, std::move(spec)).wait();

  outcome.peak_memory = end.peak_memory;
  outcome.failure = simulator_log.finding(Phase::command);
  if (!outcome.failure) outcome.failure = wrong_driver(end, *task.driver);
  if (outcome.failure) return outcome;
  outcome.failure = command_failure(end, *task.driver, task.limits);
  if (!outcome.failure) outcome.finding = finding_in(end, *task.driver);
  suites::OutFolder out(folder.path() / "out", words_of(command));
  suites::TestList tests = tests_of(out, end);
  if (outcome.status() == Status::wrong && tests.tests.empty() &&
      left_driver_alone(end, *task.driver))
    outcome.failure->detail += fmt::format(" ({})", driver_unseen);
  add_tests(outcome, tests, task);
  if (!outcome.failure) add_benchmarks(outcome, benchmarks.read(end));
  if (!outcome.failure) add_metrics(outcome, command.metrics, end);
  skip_if_nothing_ran(outcome, tests);

  excuse_shortage(outcome, folder.path());
  if (has_failure(outcome)) {
    outcome.files = out.other_files();
  } else if (!warm && !outcome.failure) {
    context.caches.keep(task.cache_key(), folder.path());
  }
  if (task.job->timed && !outcome.failure) outcome.samples = {{.host_ns = end.wall.count() * 1e9}};
  return outcome;
}

}  // namespace clbench::jobs
