#include "harness/judge/setup/examine.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <utility>

#include "harness/judge/setup/checks.hpp"
#include "harness/judge/setup/cures.hpp"
#include "harness/judge/setup/installed_drivers.hpp"
#include "harness/judge/setup/kernel_cache.hpp"
#include "harness/judge/setup/loaders.hpp"
#include "harness/judge/setup/machine.hpp"
#include "harness/judge/setup/paths.hpp"
#include "harness/judge/setup/program_run.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

namespace fs = std::filesystem;

/// The loader's own search path may lead a bare name to another file than ours would.
std::string file_of(const InstalledDriver& driver, const Loader& loader) {
  const Opening* opening = loader.test.linker.opening_of(driver.library);
  return opening != nullptr && !opening->path.empty() ? opening->path : driver.library;
}

bool is_on_path(const std::string& program, const Properties& environment) {
  const std::string path = value_of(environment, "PATH");
  return std::ranges::any_of(split(path, ":"), [&](const fs::path& folder) {
    return access((folder / program).c_str(), X_OK) == 0;
  });
}

void examine_driver(InstalledDriver& driver, LoadTester tester, const Loader& loader,
                    const std::vector<fs::path>& library_folders) {
  if (driver.library.empty()) return;
  const std::string file = file_of(driver, loader);
  for (const std::string& program : driver.known.programs) {
    if (!is_on_path(program, tester.environment)) driver.missing_programs.push_back(program);
  }
  // A cached kernel would run with no linker.
  tester.new_kernels = !driver.missing_programs.empty();
  tester.run_kernels &= driver.registered;
  driver.alone = tester.test_drivers({file});
  if (file.find('/') != std::string::npos)
    driver.architecture = architecture_of(tester.folder / file);
  if (!driver.registered) return;
  driver.cache = examine_cache(driver.known, tester.environment);
  driver.cure = cure_for_driver(tester, driver, file, library_folders);
}

void examine_drivers(Facts& facts, const LoadTester& tester,
                     const std::vector<fs::path>& library_folders) {
  std::vector<std::future<void>> tests;
  tests.reserve(facts.drivers.size());
  // Drivers that hang then share one wait.
  for (InstalledDriver& driver : facts.drivers)
    tests.push_back(std::async(examine_driver, std::ref(driver), tester, std::cref(facts.loader),
                               library_folders));
  for (const auto& test : tests) test.wait();
  for (auto& test : tests) test.get();
  std::erase_if(facts.drivers, [](const InstalledDriver& driver) {
    const bool is_a_guess = driver.icd.empty() && driver.variable.empty();
    return is_a_guess && driver.alone.load_error.find(driver.library + ": cannot open") == 0;
  });
  // NVIDIA's library has its version in its real name.
  const std::string stem = "libnvidia-opencl.so.";
  for (const InstalledDriver& driver : facts.drivers) {
    for (const std::string& file : driver.alone.linker.loaded_like(stem + "*")) {
      const std::string name = resolved(tester.folder / file).filename();
      if (glob_matches(stem + "[0-9][0-9][0-9].*", name))
        facts.nvidia_library_version = name.substr(stem.size());
    }
  }
}

std::optional<Facts::Conflict> find_conflict(const Facts& facts, LoadTester tester) {
  const auto& drivers = facts.drivers;
  if (facts.loader.test.death.empty() || std::ranges::any_of(drivers, [](const auto& driver) {
        return driver.registered && !driver.alone.death.empty();
      }))
    return std::nullopt;
  tester.run_kernels = false;
  for (std::size_t first = 0; first < drivers.size(); ++first) {
    for (std::size_t second = 0; second < drivers.size(); ++second) {
      if (first == second || !drivers[first].registered || !drivers[second].registered) continue;
      LoadTest test = tester.test_drivers(
          {file_of(drivers[first], facts.loader), file_of(drivers[second], facts.loader)});
      if (!test.death.empty()) return Facts::Conflict{first, second, std::move(test)};
    }
  }
  return std::nullopt;
}

/// Many programs take the first platform, or give up at one that has no device. Others pass over
/// it, so only a second run shows whether such a platform stopped this one.
bool works_without_idle_drivers(supervisor::Supervisor& supervisor, const Facts& facts,
                                Seconds limit) {
  const ProgramRun& program = facts.program.value();
  const std::vector<std::string> libraries = facts.libraries_with_devices();
  if (!program.failed || !program.used.empty() || !program.missed_device || libraries.empty() ||
      facts.idle_platforms().empty())
    return false;
  const TemporaryFolder vendors(supervisor.scratch());
  for (std::size_t i = 0; i < libraries.size(); ++i)
    write_file(vendors.path() / fmt::format("{}.icd", i), libraries[i] + '\n');
  return !observe_program(supervisor, program.command, limit,
                          {{"OCL_ICD_VENDORS", vendors.path() / ""}})
              .used.empty();
}

bool is_absent(const Loader& loader) {
  return loader.test.load_error.starts_with(usual_loader_name() + ": cannot open");
}

std::string loader_to_examine(const Facts& facts, const Request& request) {
  if (!facts.program) return request.loader.empty() ? usual_loader_name() : request.loader;
  if (!facts.program->loader.empty()) return facts.program->loader;
  const auto loaded = facts.program->linker.loaded_like("libOpenCL*");
  return loaded.empty() ? usual_loader_name() : loaded.front();
}

}  // namespace

Examination examine(supervisor::Supervisor& supervisor, const Request& request) {
  const Known known = read_known();
  Facts facts;
  if (!request.command.empty()) {
    facts.program = observe_program(supervisor, request.command, request.program_limit);
  }
  facts.environment = facts.program ? facts.program->environment : request.environment;
  if (!facts.program && facts.environment.empty())
    facts.environment = supervisor::own_environment();
  const LoadTester tester{supervisor, facts.environment,
                          facts.program ? facts.program->folder : fs::current_path(),
                          request.timeout, request.run_kernels};
  facts.loader = examine_loader(tester, loader_to_examine(facts, request));
  if (!facts.program && request.loader.empty())
    facts.environment_loaders = examine_environment_loaders(tester, known, facts.loader);
  // Where only the active environment has a loader, that is the one that programs get.
  if (is_absent(facts.loader) && !facts.environment_loaders.empty()) {
    facts.loader = std::move(facts.environment_loaders.front());
    facts.environment_loaders.erase(facts.environment_loaders.begin());
  }
  facts.loader.cure = cure_for_loader(tester, known, facts.loader);
  facts.other_loaders = other_loaders(known, request.root, facts.environment, facts.loader);
  facts.drivers = installed_drivers(facts.loader, known, request.root, facts.environment);
  examine_drivers(facts, tester,
                  matching_files(known.library_folders, request.root, facts.environment));
  facts.conflict = find_conflict(facts, tester);
  if (facts.program) {
    facts.program->works_without_idle_drivers =
        works_without_idle_drivers(supervisor, facts, request.program_limit);
  }
  // This comes last, because a driver may make its device nodes when it is first loaded.
  facts.machine = examine_machine(request.root, known, facts.environment);
  std::vector<Finding> findings = findings_in(facts);
  return {std::move(facts), std::move(findings)};
}

void note_unseen_drivers(supervisor::Supervisor& supervisor, std::vector<drivers::Driver>& drivers,
                         Seconds timeout) {
  const auto should_be_seen = [](const drivers::Driver& driver) {
    return driver.problem.empty() && driver.note.empty();
  };
  if (std::ranges::none_of(drivers, should_be_seen)) return;
  const LoadTester tester{supervisor, supervisor::own_environment(), fs::current_path(), timeout};
  Loader usual = examine_loader(tester, usual_loader_name());
  std::vector<Loader> loaders = examine_environment_loaders(tester, read_known(), usual);
  // On macOS the usual library is Apple's driver, which offers no other.
  if (!drivers::is_framework(usual_loader_name()) && (loaders.empty() || !is_absent(usual)))
    loaders.push_back(std::move(usual));
  for (drivers::Driver& driver : drivers) {
    for (const Loader& loader : loaders) {
      if (!should_be_seen(driver) || drivers::is_framework(driver.build.library)) break;
      if (loader.test.death.empty() &&
          loader.test.offers(std::string(trimmed(driver.build.platform)),
                             std::string(trimmed(driver.build.platform_version))))
        continue;
      driver.note = fmt::format(
          "bench can use this driver, but programs that get the loader {} cannot; `bench doctor` "
          "says why",
          loader.file.empty() ? usual_loader_name() : loader.file.string());
    }
  }
}

}  // namespace clbench::setup
