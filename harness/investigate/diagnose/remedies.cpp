#include "harness/investigate/diagnose/remedies.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <utility>

#include "harness/capture/stand_in/environment.hpp"
#include "harness/investigate/workaround/changed_runner.hpp"
#include "harness/investigate/workaround/search.hpp"
#include "harness/investigate/workaround/stored_failure.hpp"
#include "harness/investigate/workaround/switches.hpp"
#include "harness/judge/setup/load_test.hpp"
#include "harness/judge/setup/paths.hpp"
#include "harness/run/drivers/host.hpp"
#include "harness/run/supervisor/child.hpp"
#include "results/report/views/workarounds.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::diagnose {
namespace {

bool passes_with(supervisor::Supervisor& supervisor, const Workaround& workaround,
                 const TrialRequest& request) {
  const TemporaryFolder folder(supervisor.scratch());
  Properties environment = workaround.env;
  environment.merge(supervisor::own_environment());
  if (!workaround.options.empty() || workaround.local_size) {
    stand_in::add_to(environment, folder.path(), setup::helper_path("libclbench-trial.so"),
                     stand_in::LoadOrder::before_drivers);
    environment["CLBENCH_TRIAL_OPTIONS"] = workaround.options;
    environment["CLBENCH_TRIAL_KERNEL"] = request.kernel;
    if (const auto& size = workaround.local_size)
      environment["CLBENCH_TRIAL_LOCAL_SIZE"] = fmt::to_string(fmt::join(*size, " "));
    // The program's own cache would neither see the change nor be rid of it afterwards.
    environment["XDG_CACHE_HOME"] = folder.path() / "cache";
    create_directories(folder.path() / "cache");
  }
  const supervisor::ProcessEnd end =
      supervisor::Child(supervisor,
                        {.argv = supervisor::searched_on_path(request.command, environment),
                         .environment = environment,
                         .folder = std::filesystem::current_path(),
                         .timeout = request.limit,
                         .trace = false})
          .wait();
  return end.cause == supervisor::ProcessEnd::Cause::exited && end.exit_code == 0;
}

Remedy::Trial trial_of(supervisor::Supervisor& supervisor, Remedy& remedy,
                       const TrialRequest& request, std::ostream& log) {
  Workaround& workaround = remedy.workaround;
  log << "  running the program with " << printable_line(report::workaround_line(workaround))
      << std::endl;
  if (!passes_with(supervisor, workaround, request)) {
    if (remedy.needs_new_source() || !remedy.other_driver.empty()) return Remedy::Trial::fails;
    // pyopencl keeps binaries of its own, which still hold the miscompiled kernel.
    Workaround uncached = workaround;
    uncached.env["PYOPENCL_NO_CACHE"] = "1";
    if (!passes_with(supervisor, uncached, request)) return Remedy::Trial::fails;
    workaround = uncached;
  }
  if (!request.fails_without) return Remedy::Trial::runs;
  // One pass may be luck.
  return passes_with(supervisor, workaround, request) ? Remedy::Trial::mends : Remedy::Trial::fails;
}

/// The platform's diagnostic settings change the least, and a user can paste any variable.
std::vector<Workaround> changes_in_order(const Recipe& recipe, const DriverBuild& driver) {
  const std::vector<std::string> narrowest = workaround::diagnostic_settings_for(driver.platform);
  std::vector<Workaround> changes = workaround::changes_for(recipe, driver);
  std::ranges::stable_sort(changes, {}, [&](const Workaround& change) {
    const auto setting = std::ranges::find_if(narrowest, [&](const std::string& one) {
      const auto [name, value] = workaround::variable_of(one);
      return setup::value_of(change.env, name) == value;
    });
    return std::pair(change.env.empty(), setting - narrowest.begin());
  });
  return changes;
}

}  // namespace

Remedy change_of_driver(const drivers::Driver& driver, const std::string& title,
                        const std::filesystem::path& folder) {
  write_file(folder / "driver.icd", driver.build.library + '\n');
  const Properties own = supervisor::own_environment();
  Properties variables = driver.build.environment;
  std::erase_if(variables, [&](const auto& variable) {
    return driver.credentials.contains(variable.first) ||
           setup::value_of(own, variable.first) == variable.second;
  });
  variables["OCL_ICD_VENDORS"] = absolute(folder) / "";
  if (!driver.prefix.empty()) {
    const std::string name = drivers::system_conventions().library_path;
    const std::string path = setup::value_of(own, name);
    variables.emplace(name, (driver.prefix / "lib").string() + (path.empty() ? "" : ":") + path);
  }
  return {.workaround = {.env = variables, .effect = "changes to " + title},
          .other_driver = driver.build.name};
}

void seek_workarounds(const signatures::Example& example, const config::Settings& settings,
                      const TrialRequest& request, std::vector<Remedy>& remedies,
                      std::ostream& log) {
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor};
  jobs::Runner runner = reproduce::runner_for(context, example, settings);
  const reproduce::Bug bug = reproduce::bug_of(example, settings.policy);
  const Recipe recipe = reproduce::recipe_of(example, settings, runner.device().facts);
  workaround::shorten_hangs(bug, runner);
  workaround::require_failure(bug, recipe, example, runner);
  workaround::ChangedRunner changed(runner);
  for (Workaround& change : changes_in_order(recipe, runner.driver().build)) {
    if (!workaround::cures(changed, bug, recipe, change, log)) continue;
    Remedy& remedy = remedies.emplace_back(Remedy{std::move(change)});
    if (!request.command.empty()) remedy.trial = trial_of(supervisor, remedy, request, log);
    if (remedy.works()) return;
  }
}

void try_other_drivers(std::vector<Remedy>& remedies, const TrialRequest& request,
                       std::ostream& log) {
  supervisor::Supervisor supervisor;
  for (Remedy& remedy : remedies) {
    if (remedy.other_driver.empty()) continue;
    remedy.trial = trial_of(supervisor, remedy, request, log);
    if (remedy.works()) return;
  }
}

}  // namespace clbench::diagnose
