#include "harness/judge/setup/program_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/capture/stand_in/environment.hpp"
#include "harness/judge/setup/load_test.hpp"
#include "harness/judge/setup/paths.hpp"
#include "harness/run/supervisor/child.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

namespace fs = std::filesystem;

void take_ending(ProgramRun& run, const supervisor::ProcessEnd& end) {
  using Cause = supervisor::ProcessEnd::Cause;
  run.output = end.output;
  if (end.cause == Cause::timed_out) {
    run.ending = fmt::format("was stopped after {:.0f} s", end.wall.count());
  } else if (end.cause == Cause::exited) {
    run.ending = fmt::format("exited with code {}", end.exit_code);
    run.failed = end.exit_code != 0;
  } else {
    run.ending = "died of " + supervisor::signal_name(end.signal);
    run.failed = run.crashed = true;
  }
}

void take_notes(ProgramRun& run, const fs::path& file) {
  run.environment.clear();
  bool found_gpu = false;
  for (const auto& note : read_notes(file)) {
    const std::string& subject = note[0];
    if (subject == "loader") {
      run.folder = note[2];
      run.loader = note[1].empty() ? "" : (run.folder / note[1]).lexically_normal().string();
    } else if (subject == "variable") {
      const std::size_t equals = note[1].find('=');
      run.environment[note[1].substr(0, equals)] = note[1].substr(equals + 1);
    } else if (subject == "queue") {
      const std::string name(trimmed(note[1]));
      if (std::ranges::count(run.used, name, &ListedDevice::name) == 0)
        run.used.push_back({name, note[2]});
    }
    run.found_no_platform |= subject == "no_platform";
    run.missed_gpu |= subject == "gpu_not_found";
    run.missed_device |= subject == "device_not_found";
    found_gpu |= subject == "gpu_found";
  }
  run.missed_gpu &= !found_gpu;
  stand_in::remove_from(run.environment);
  if (!is_present(run.folder)) run.folder = fs::current_path();
  run.linker = read_linker_log(fs::path(file).replace_filename("linker") += file.extension());
}

/// A process that made no call is of interest only if it tried to open a loader.
LinkerLog attempts_to_open_a_loader(const fs::path& folder) {
  LinkerLog attempts;
  for (const fs::path& file : matching_files({"/linker.*"}, folder)) {
    LinkerLog log = read_linker_log(file);
    for (Opening& opening : log.openings) {
      if ((opening.name + opening.missing + opening.lacking).find("libOpenCL") != std::string::npos)
        attempts.openings.push_back(std::move(opening));
    }
    for (const std::string& loader : log.loaded_like("libOpenCL*")) attempts.loaded.insert(loader);
  }
  return attempts;
}

}  // namespace

ProgramRun observe_program(supervisor::Supervisor& supervisor,
                           const std::vector<std::string>& command, Seconds limit,
                           Properties settings) {
  settings.merge(supervisor::own_environment());
  const TemporaryFolder folder(supervisor.scratch());
  ProgramRun run{
      .command = command, .folder = fs::current_path(), .environment = std::move(settings)};
  Properties environment = run.environment;
  stand_in::add_to(environment, folder.path(), helper_path("libclbench-observer.so"),
                   stand_in::LoadOrder::before_drivers);
  environment["CLBENCH_NOTES"] = folder.path();
  ask_for_linker_logs(environment, folder.path());
  // It does not run in the foreground, because the dynamic linker's messages must be read.
  const supervisor::ProcessEnd end =
      supervisor::Child(supervisor, {.argv = supervisor::searched_on_path(command, environment),
                                     .environment = environment,
                                     .folder = run.folder,
                                     .timeout = limit,
                                     .trace = false})
          .wait();
  // The shell that searches PATH speaks like this when it cannot start the program.
  if ((end.exit_code == 126 || end.exit_code == 127) && end.output.starts_with("sh: ") &&
      end.output.find(command.front() + ": ") != std::string::npos) {
    throw InputError(command.front() + (end.exit_code == 127 ? ": there is no such program"
                                                             : ": it cannot be executed"));
  }
  take_ending(run, end);
  const auto notes = matching_files({"/notes.*"}, folder.path());
  if (notes.empty()) {
    run.linker = attempts_to_open_a_loader(folder.path());
  } else {
    take_notes(run, std::ranges::max(notes, {},
                                     [](const fs::path& file) { return last_write_time(file); }));
  }
  return run;
}

}  // namespace clbench::setup
