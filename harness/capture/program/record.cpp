#include "harness/capture/program/record.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include "harness/capture/calls/log.hpp"
#include "harness/capture/program/hang_detector.hpp"
#include "harness/capture/recording/file.hpp"
#include "harness/capture/stand_in/environment.hpp"
#include "harness/judge/setup/examine.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/host.hpp"
#include "harness/run/drivers/host_trouble.hpp"
#include "harness/run/drivers/loaded.hpp"
#include "harness/run/jobs/command_end.hpp"
#include "plans/trace/stream.hpp"
#include "support/error.hpp"
#include "support/output.hpp"

namespace clbench::recording {
namespace {

namespace fs = std::filesystem;

/// The environment that the program would have if it were not recorded.
Properties plain_environment(const RecordRequest& request, const fs::path& folder) {
  if (request.background) return request.background->environment;
  Properties environment = supervisor::own_environment();
  if (request.driver) {
    // The program keeps the user's TMPDIR, because what it leaves there is its own.
    const auto temporary = environment.extract("TMPDIR");
    environment = drivers::driver_environment(*request.driver, folder);
    environment.erase("TMPDIR");
    if (temporary) environment["TMPDIR"] = temporary.mapped();
  }
  return environment;
}

Properties recording_environment(Properties environment, const fs::path& folder) {
  const fs::path layer = supervisor::Supervisor::own_library("libclbench-layer.so");
  if (layer.empty())
    throw InputError(
        "libclbench-layer.so is missing; it belongs beside bench, or in ../lib/clbench");
  // The loader splits its list at colons, and the last layer is nearest to the program.
  create_symlink(layer, folder / layer.filename());
  std::string& layers = environment["OPENCL_LAYERS"];
  layers += (layers.empty() ? "" : ":") + (folder / layer.filename()).string();
  environment[layers_variable] = layers;
  stand_in::add_to(environment, folder, folder / layer.filename(),
                   stand_in::LoadOrder::after_drivers);
  environment[spool_variable] = folder / "spool";
  // A program that finds no cached binaries builds from source, which replays on any driver.
  create_directories(folder / "program-cache");
  environment["XDG_CACHE_HOME"] = folder / "program-cache";
  return environment;
}

/// A shell would drop variables and reset signals on the way, so `env` searches PATH where it can.
/// macOS would withhold the stand-in from `env`, and the shell can be told to set it again.
std::vector<std::string> command_on_path(std::vector<std::string> command,
                                         const Properties& environment) {
  const std::string& program = command.front();
  if (program.find('=') != std::string::npos || program.starts_with('-') ||
      environment.contains("DYLD_INSERT_LIBRARIES"))
    return supervisor::searched_on_path(command, environment);
  command.insert(command.begin(), "/usr/bin/env");
  return command;
}

/// Ranks a recording by the most that it holds: a launch, a failed build, an OpenCL call, or none.
int fullness(const Summary& summary, const std::vector<RecordedLaunch>& launches) {
  if (std::ranges::any_of(launches,
                          [](const RecordedLaunch& one) { return !one.kernel.empty(); }) ||
      summary.total().left_out.contains(std::string(reason_words(Reason::calls_only))))
    return 3;
  if (!launches.empty()) return 2;
  return summary.device.platform.empty() && summary.failed_calls.empty() ? 0 : 1;
}

bool would_be_emptier(const fs::path& file, const Summary& summary,
                      const std::vector<RecordedLaunch>& launches) {
  if (!is_recording(file)) return false;
  try {
    const RecordingFile old(file);
    return fullness(summary, launches) < fullness(old.summary(), old.index());
  } catch (const InputError&) {
    return launches.empty();  // The old file is damaged, or is of a later release.
  }
}

/// Returns "bug-2.clrec" for "bug.clrec", or the first later number that is free.
fs::path unused_name_beside(const fs::path& file) {
  for (int number = 2;; ++number) {
    fs::path other = fs::path(file).replace_filename(
        fmt::format("{}-{}{}", file.stem().string(), number, file.extension().string()));
    if (!exists(fs::symlink_status(other))) return other;
  }
}

/// Returns the libOpenCL that the program loaded, or an empty path.
fs::path loader_among(const std::set<fs::path>& modules) {
  const auto loader = std::ranges::find_if(modules, [](const fs::path& file) {
    return file.filename().string().starts_with("libOpenCL");
  });
  return loader == modules.end() ? fs::path() : *loader;
}

void require_layer(const Spool& spool, const supervisor::ProcessEnd& end) {
  const fs::path driver = drivers::other_driver_among(end.modules, {});
  if (spool.tallies().layer_loaded || driver.empty()) return;
  throw InputError(
      fmt::format("nothing was recorded, although the program loaded {}. {}", driver.string(),
                  loader_among(end.modules).empty()
                      ? "It has no libOpenCL or a built-in one; link it to libOpenCL.so.1"
                      : "Let it keep OPENCL_LAYERS, LD_PRELOAD and CLBENCH_* in its environment"));
}

/// Says why a program found no platform or no device.
std::vector<setup::Finding> setup_findings(supervisor::Supervisor& supervisor,
                                           const supervisor::ProcessEnd& end,
                                           const Properties& environment) {
  const fs::path loader = loader_among(end.modules);
  if (end.interrupted || (loader.empty() && end.output.find("libOpenCL") == std::string::npos))
    return {};
  try {
    return setup::examine(supervisor, {.loader = loader,
                                       .environment = environment,
                                       .timeout = Seconds(10),
                                       .run_kernels = false})
        .findings;
  } catch (const std::runtime_error&) {
    return {};  // Neither Ctrl-C nor trouble here may cost the user the recording.
  }
}

/// The traces are read once for each time that the program stays in a call.
std::function<bool()> deadlock_test(const RecordRequest& request, const Spool& spool,
                                    const fs::path& folder) {
  return [&request, folder, time_hung = HangDetector(spool.tallies()), was_hung = false]() mutable {
    const bool is_hung = time_hung() > Seconds(10);
    return !std::exchange(was_hung, is_hung) && is_hung &&
           std::ranges::any_of(calls::collect_streams(folder, true), request.is_deadlocked,
                               trace::trace_from);
  };
}

std::optional<Failure> failure_at(const supervisor::ProcessEnd& end, const RecordRequest& request) {
  drivers::Driver loaded;
  if (const fs::path library = drivers::other_driver_among(end.modules, {}); !library.empty())
    loaded.files.emplace(library, library);
  drivers::ChildLimits limits = request.limits;
  if (end.interrupted || end.wall < limits.timeout)
    limits.timeout = Seconds(std::round(end.wall.count()));
  auto failure = jobs::command_failure(end, loaded, limits);
  if (end.interrupted && failure) failure->detail = "interrupted, and " + failure->detail;
  return failure;
}

}  // namespace

std::optional<CallsSummary> record_program(const RecordRequest& request) {
  require_replaceable(request.file, "a recording", is_recording);
  const fs::path& file = request.file;

  supervisor::Supervisor supervisor;
  const fs::path& folder = supervisor.scratch();
  const Spool spool = Spool::create(folder / "spool", request.choices);
  const Properties plain = plain_environment(request, folder);
  const Properties environment = recording_environment(plain, folder);
  supervisor::ProcessSpec spec = request.background.value_or(
      supervisor::ProcessSpec{.argv = command_on_path(request.command, environment),
                              .folder = fs::current_path(),
                              .timeout = request.limits.timeout,
                              .trace = request.limits.trace,
                              .note_modules = true,
                              .foreground = true,
                              .stdout_to_stderr = request.stdout_is_ours,
                              .time_hung = HangDetector(spool.tallies())});
  spec.environment = environment;
  if (request.is_deadlocked) spec.is_deadlocked = deadlock_test(request, spool, folder / "spool");
  const supervisor::ProcessEnd end = supervisor::Child(supervisor, std::move(spec)).wait();
  require_layer(spool, end);
  const Host host = drivers::this_host("");
  Summary summary{.command = request.command,
                  .clbench_version = CLBENCH_VERSION,
                  .system = host.system + ", " + host.cpu,
                  .environment = request.driver ? request.driver->build.environment
                                                : drivers::inherited_settings(),
                  .failure = failure_at(end, request)};
  if (summary.failure && summary.failure->status == Status::error && summary.failure->exit_code &&
      !spool.tallies().layer_loaded)
    throw InputError(request.command.front() + ": " + summary.failure->detail);
  if (summary.failure) drivers::excuse_shortage(*summary.failure, folder);
  const auto launches = spool.collect(summary);
  if (summary.device.platform.empty())
    summary.setup_findings = setup_findings(supervisor, end, plain);
  const fs::path written =
      would_be_emptier(file, summary, launches) ? unused_name_beside(file) : file;
  write_recording(written, summary, launches,
                  calls::collect_streams(folder / "spool", summary.failure.has_value()));
  supervisor.forget_interruption();
  if (written != file) {
    throw InputError(fmt::format(
        "{} is kept, because it holds more than this run, which recorded {}{}. The new recording "
        "is {}",
        request.file.string(), launches.empty() ? "nothing to replay" : "no launch",
        summary.failure ? " (" + summary.failure->detail + ")" : "", written.string()));
  }
  // A process that dies may not have counted its last call.
  const auto serial = summary.failure ? std::nullopt : calls::count_if_serial(folder / "spool");
  return serial ? std::optional(CallsSummary{.calls = *serial}) : std::nullopt;
}

}  // namespace clbench::recording
