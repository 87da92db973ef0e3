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

Trial untried(const std::string& why, std::string output = {}) {
  return {std::nullopt, "Not tried: " + why + ".", std::move(output)};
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

Trial try_reproducer(supervisor::Supervisor& supervisor, const std::filesystem::path& source,
                     const config::Settings& settings, const signatures::Example& example,
                     double timeout_seconds) {
  const Target& target = *example.result.target;
  const Status status = example.failure.status;
  const std::string& name = target.driver.name;
  const std::vector<drivers::Driver> drivers = drivers::find_drivers(settings);
  const auto driver =
      std::ranges::find(drivers, name, [](const drivers::Driver& d) { return d.build.name; });
  if (driver == drivers.end()) return untried("no driver here is called " + name);
  if (!driver->problem.empty()) return untried(name + ": " + driver->problem);

  const supervisor::ProcessEnd compiled =
      compile_reproducer(supervisor, source, link_flags(target.driver));
  if (compiled.cause != supervisor::ProcessEnd::Cause::exited || compiled.exit_code != 0) {
    return untried(fmt::format("`cc repro.c {}` does not work here", link_flags(target.driver)),
                   compiled.output);
  }
  using reproduce::Answer;
  std::string output;
  Status seen = Status::pass;
  const auto attempt = [&]() -> reproduce::Attempt {
    const supervisor::ProcessEnd end = run_reproducer(
        supervisor, *driver, target.device, absolute(source).parent_path(), timeout_seconds);
    output = end.output;
    const bool exited = end.cause == supervisor::ProcessEnd::Cause::exited;
    seen = exited ? status_of_repro_exit(end.exit_code).value_or(Status::error) : Status::error;
    if (seen == Status::pass) return {};
    return {seen == status ? Answer::yes : Answer::unknown, Failure{.status = seen}};
  };
  const reproduce::Reproduction found = reproduce::repeat(
      jobs::repetition_to_decide(reproduce::bug_of(example, settings.policy).rate), attempt);
  if (seen == Status::error) return untried("repro.c could not run on " + name, output);
  if (found.answer != Answer::yes)
    return {found.answer,
            fmt::format("Did not reproduce on {}: repro.c ended in {}, not {}.", name,
                        name_of(seen), name_of(status)),
            output};
  const std::string when =
      found.attempts == 1 ? "" : fmt::format(", at attempt {}", found.attempts);
  return {Answer::yes, fmt::format("Reproduced on {}{}: {}.", name, when, name_of(status)), output};
}

}  // namespace clbench::repro
