#include "harness/capture/program/record.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <cmath>
#include "harness/capture/recording/file.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/host.hpp"
#include "harness/run/drivers/host_trouble.hpp"
#include "harness/run/drivers/loaded.hpp"
#include "harness/run/jobs/command_end.hpp"
#include "support/error.hpp"

namespace clbench::record {
namespace {

namespace fs = std::filesystem;

Properties program_environment(const Request& request, const fs::path& folder) {
  if (!drivers::system_conventions().framework.empty())
    throw InputError(
        "recording is not possible on macOS, whose OpenCL has no layers. Record the program on "
        "Linux; "
        "the file replays here");
  const fs::path layer = supervisor::Supervisor::own_library("libclbench-layer.so");
  if (layer.empty())
    throw InputError(
        "libclbench-layer.so is missing; it belongs beside bench, or in ../lib/clbench");
  Properties environment = supervisor::own_environment();
  if (request.driver) {
    // What the program leaves there is its own.
    const auto temporary = environment.extract("TMPDIR");
    environment = drivers::driver_environment(*request.driver, folder);
    environment.erase("TMPDIR");
    if (temporary) environment["TMPDIR"] = temporary.mapped();
  }
  // The loader splits its list at colons, and the last layer is nearest to the program.
  create_symlink(layer, folder / layer.filename());
  std::string& layers = environment["OPENCL_LAYERS"];
  layers += (layers.empty() ? "" : ":") + (folder / layer.filename()).string();
  environment[recording::spool_variable] = folder / "spool";
  // With no binaries of its own to load, it builds from source.
  create_directories(folder / "program-cache");
  environment["XDG_CACHE_HOME"] = folder / "program-cache";
  return environment;
}

void require_layer(const recording::Spool& spool, const supervisor::ProcessEnd& end) {
  const fs::path driver = drivers::other_driver_among(end.modules, {});
  if (spool.tallies().layer_loaded || driver.empty()) return;
  std::string loader = "the program, which has no loader or a built-in one,";
  for (const fs::path& file : end.modules) {
    if (file.filename().string().starts_with("libOpenCL"))
      loader = "the program's OpenCL loader, " + file.string() + ",";
  }
  throw InputError(fmt::format(
      "nothing was recorded: {} did not load the layer in OPENCL_LAYERS. ocl-icd has layers from "
      "version 2.3.0 (on Debian, `apt install ocl-icd-libopencl1`); "
      "run the program with that libOpenCL.so.1 in LD_PRELOAD, and let it keep its environment",
      loader));
}

std::optional<Failure> failure_at(const supervisor::ProcessEnd& end, const Request& request,
                                  bool interrupted) {
  drivers::Driver loaded;
  if (const fs::path library = drivers::other_driver_among(end.modules, {}); !library.empty())
    loaded.files.emplace(library, library);
  drivers::ChildLimits limits = request.limits;
  if (interrupted) limits.timeout = Seconds(std::round(end.wall.count()));
  auto failure = jobs::command_failure(end, loaded, limits);
  if (interrupted && failure) failure->detail = "interrupted, and " + failure->detail;
  return failure;
}

}  // namespace

void record_program(const Request& request) {
  // Before the program runs, which may take long.
  if (is_directory(request.file))
    throw InputError(request.file.string() + " is a folder; --out names the file to write");
  create_directories(absolute(request.file).parent_path());
  if (access(absolute(request.file).parent_path().c_str(), W_OK) != 0)
    throw InputError(request.file.string() + ": its folder is read-only");

  supervisor::Supervisor supervisor;
  const fs::path& folder = supervisor.scratch();
  const recording::Spool spool = recording::Spool::create(folder / "spool", request.choices);
  supervisor::Child child(supervisor,
                          {.argv = supervisor::searched_on_path(request.command),
                           .environment = program_environment(request, folder),
                           .folder = fs::current_path(),
                           .timeout = request.limits.timeout,
                           .trace = request.limits.trace,
                           .note_modules = true,
                           .echo_stdout = request.stdout_is_ours ? STDERR_FILENO : STDOUT_FILENO});
  supervisor::ProcessEnd end;
  bool interrupted = false;
  try {
    end = child.wait();
  } catch (const supervisor::Interrupted&) {
    interrupted = true;
    child.give_up();
    end = child.wait();
  }
  require_layer(spool, end);
  recording::Summary summary{
      .command = request.command,
      .clbench_version = CLBENCH_VERSION,
      .system = drivers::this_host("").system + ", " + drivers::this_host("").cpu,
      .environment =
          request.driver ? request.driver->build.environment : drivers::inherited_settings(),
      .failure = failure_at(end, request, interrupted)};
  if (summary.failure && summary.failure->status == Status::error && summary.failure->exit_code &&
      !spool.tallies().layer_loaded)
    throw InputError(request.command.front() + ": " + summary.failure->detail);
  if (summary.failure) drivers::excuse_shortage(*summary.failure, folder);
  const auto launches = spool.collect(summary);
  recording::write_recording(request.file, summary, launches);
  supervisor.forget_interruption();
}

}  // namespace clbench::record
