#include "harness/investigate/repro/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/investigate/repro/c_program.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/supervisor/child.hpp"
#include "results/names.hpp"
#include "support/text.hpp"

namespace clbench::repro {
namespace {

/// A race or a read of uninitialised memory need not fail every time.
constexpr int trial_attempts = 3;

Trial untried(const std::string& why, std::string output = {}) {
  return {Trial::Verdict::not_tried, "Not tried: " + why + ".", std::move(output)};
}

supervisor::ProcessEnd compile_reproducer(supervisor::Supervisor& supervisor,
                                          const std::filesystem::path& source,
                                          std::string_view flags) {
  std::vector<std::string> argv{"cc", absolute(source), "-o", "repro"};
  for (const std::string_view flag : split(flags, " ")) argv.emplace_back(flag);
  return supervisor::Child(supervisor, {.argv = supervisor::searched_on_path(argv),
                                        .environment = supervisor::own_environment(),
                                        .folder = supervisor.scratch(),
                                        .trace = false})
      .wait();
}

supervisor::ProcessEnd run_reproducer(supervisor::Supervisor& supervisor,
                                      const drivers::Driver& driver, const Device& device,
                                      const std::filesystem::path& inputs, double timeout_seconds) {
  // Drivers drop files in the working folder.
  const TemporaryFolder folder(supervisor.scratch());
  for (const auto& file : std::filesystem::directory_iterator(inputs)) {
    if (file.path().extension() == ".bin")
      create_symlink(file.path(), folder.path() / file.path().filename());
  }
  Properties environment = drivers::driver_environment(driver, folder.path());
  environment.erase("REPRO_TIMEOUT");
  // The program's own watchdog comes first.
  return supervisor::Child(supervisor,
                           {.argv = {supervisor.scratch() / "repro", std::to_string(device.index)},
                            .environment = environment,
                            .folder = folder.path(),
                            .timeout = Seconds(2 * timeout_seconds + 60),
                            .trace = false})
      .wait();
}

}  // namespace

Trial try_reproducer(const std::filesystem::path& source, const config::Settings& settings,
                     const Target& target, Status status, double timeout_seconds) {
  const std::string& name = target.driver.name;
  const std::vector<drivers::Driver> drivers = drivers::find_drivers(settings);
  const auto driver =
      std::ranges::find(drivers, name, [](const drivers::Driver& d) { return d.build.name; });
  if (driver == drivers.end()) return untried("no driver here is called " + name);
  if (!driver->problem.empty()) return untried(name + ": " + driver->problem);

  supervisor::Supervisor supervisor;
  const supervisor::ProcessEnd compiled =
      compile_reproducer(supervisor, source, link_flags(target.driver));
  if (compiled.cause != supervisor::ProcessEnd::Cause::exited || compiled.exit_code != 0) {
    return untried(fmt::format("`cc repro.c {}` does not work here", link_flags(target.driver)),
                   compiled.output);
  }
  for (int attempt = 1;; ++attempt) {
    const supervisor::ProcessEnd end = run_reproducer(
        supervisor, *driver, target.device, absolute(source).parent_path(), timeout_seconds);
    const auto seen = end.cause == supervisor::ProcessEnd::Cause::exited
                          ? status_of_repro_exit(end.exit_code)
                          : std::nullopt;
    if (!seen) return untried("repro.c could not run on " + name, end.output);
    if (seen == status) {
      const std::string when = attempt == 1 ? "" : fmt::format(", at attempt {}", attempt);
      return {Trial::Verdict::reproduced,
              fmt::format("Reproduced on {}{}: {}.", name, when, name_of(status)), end.output};
    }
    if (attempt == trial_attempts || seen == Status::timeout) {
      return {Trial::Verdict::not_reproduced,
              fmt::format("Did not reproduce on {}: repro.c ended in {}, not {}.", name,
                          name_of(*seen), name_of(status)),
              end.output};
    }
  }
}

}  // namespace clbench::repro
