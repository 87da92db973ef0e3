#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/judge/setup/checks.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

/// The dynamic linker writes why a program could not start, or could not go on.
bool check_linking(Checker& checker, const ProgramRun& program) {
  if (!program.failed) return false;
  for (const char* pattern :
       {"*libOpenCL*version*OPENCL_*not found*", "*undefined symbol: cl[A-Z]*",
        "*symbol cl[A-Z]*version OPENCL_* not defined*"}) {
    const std::string line = line_like(program.output, pattern);
    if (line.empty()) continue;
    checker.add("loader-too-old/program", Severity::error,
                {{"error", line}, {"command", checker.install_loader()}});
    return true;
  }
  const std::string start = "error while loading shared libraries: ";
  std::string error = line_like(program.output, "*" + start + "*");
  if (error.empty() || !program.loader.empty()) return false;
  error.erase(0, error.find(start) + start.size());
  const std::string library = error.substr(0, error.find(':'));
  if (library.find("libOpenCL") != std::string::npos && checker.facts.loader.file.empty())
    return true;
  if (error.find("cannot open shared") != std::string::npos) {
    checker.add(
        "dependency-missing/program", Severity::error,
        {{"missing", library}, {"pattern", library}, {"command", checker.command("search")}});
  } else if (library.find("libOpenCL") != std::string::npos) {
    checker.add("loader-broken", Severity::error,
                {{"error", error}, {"command", checker.install_loader()}});
  } else {
    return false;
  }
  return true;
}

void check_program_without_calls(Checker& checker, const ProgramRun& program) {
  const Loader& loader = checker.facts.loader;
  const auto& openings = program.linker.openings;
  const auto missed = std::ranges::find_if(openings, [](const Opening& opening) {
    return opening.missing.find("libOpenCL") != std::string::npos;
  });
  if (missed == openings.end() || !program.linker.loaded.empty()) {
    checker.add("opencl-unused", Severity::warning,
                {{"failure", program.ending},
                 {"command", "bench doctor --seconds 600 -- " + shell_words(program.command)}});
  } else if (!loader.file.empty()) {
    const std::filesystem::path name = missed->missing;
    checker.add(name.has_parent_path() ? "loader-missing/path" : "loader-missing/name",
                Severity::error,
                {{"name", name},
                 {"file", name.filename()},
                 {"folder", name.parent_path()},
                 {"loader", loader.file}});
  }
}

/// A driver that loads by itself may fail among the libraries that the program has loaded.
void check_drivers_in_program(Checker& checker, const ProgramRun& program) {
  for (const InstalledDriver& driver : checker.facts.drivers) {
    const Opening* opening = program.linker.opening_of(driver.library);
    const Opening* by_loader = checker.facts.loader.test.linker.opening_of(driver.library);
    if (opening == nullptr || by_loader == nullptr || !by_loader->succeeded ||
        driver.alone.devices().empty())
      continue;
    const bool stopped_it = program.used.empty() && (program.failed || program.found_no_platform);
    check_opening(checker, driver, *opening, stopped_it ? Severity::error : Severity::warning,
                  " in the program");
  }
  const auto llvms = clashing_llvms(program.linker, program.output);
  if (program.failed && llvms && !has_error(checker.findings))
    checker.add("two-llvms/program", Severity::error,
                {{"failure", program.ending}, {"llvms", *llvms}});
}

/// The command that leaves a loader no driver but these, through a folder in the user's home.
std::string selecting_command(const std::vector<std::string>& libraries, const char* folder) {
  std::string command = fmt::format("mkdir -p ~/{}", folder);
  for (std::size_t i = 0; i < libraries.size(); ++i)
    command += fmt::format(" && echo {} > ~/{}/{}.icd", shell_quoted(libraries[i]), folder, i);
  return command + fmt::format(" && export OCL_ICD_VENDORS=~/{}/", folder);
}

/// The command that leaves a loader no driver but the one that offers `gpu`.
std::string selecting_command(const Facts& facts, const ListedDevice& gpu) {
  for (const InstalledDriver& driver : facts.drivers) {
    if (std::ranges::count(driver.alone.devices(), gpu.name, &ListedDevice::name) != 0)
      return selecting_command({driver.library}, ".opencl-gpu");
  }
  return {};
}

void check_choice_of_device(Checker& checker, const ProgramRun& program) {
  const Facts& facts = checker.facts;
  const std::vector<ListedDevice> offered = facts.loader.test.devices();
  const auto gpu = std::ranges::find(offered, "gpu", &ListedDevice::type);
  const bool offers_gpu = gpu != offered.end();
  Properties values{{"device", names_of(program.used)},
                    {"devices", names_of(offered)},
                    {"failure", program.ending}};
  if (offers_gpu) values.insert({{"gpu", gpu->name}, {"command", selecting_command(facts, *gpu)}});
  if (program.used.empty()) {
    if (program.missed_gpu && program.failed && !offered.empty() && !has_error(checker.findings))
      checker.add(offers_gpu ? "gpu-wanted/other-platform" : "gpu-wanted", Severity::error, values);
    return;
  }
  if (std::ranges::any_of(program.used, [](const auto& device) { return device.type != "cpu"; }))
    return;
  if (offers_gpu) {
    checker.add("cpu-fallback", Severity::warning, values);
  } else if (!facts.machine.gpus.empty()) {
    values.insert({{"gpu", facts.machine.gpus.front().title()},
                   {"command", "bench doctor -- " + shell_words(program.command)}});
    checker.add("cpu-fallback/unusable", Severity::warning, values);
  } else if (program.missed_gpu) {
    checker.add("cpu-fallback/no-gpu", Severity::warning, values);
  }
}

}  // namespace

void check_program(Checker& checker) {
  const ProgramRun& program = checker.facts.program.value();
  if (check_linking(checker, program)) return;
  if (program.loader.empty()) return check_program_without_calls(checker, program);
  check_drivers_in_program(checker, program);
  if (program.works_without_idle_drivers) {
    const Facts& facts = checker.facts;
    checker.add(
        "platform-without-device", Severity::error,
        {{"failure", program.ending},
         {"platforms", fmt::to_string(fmt::join(facts.idle_platforms(), ", "))},
         {"command", selecting_command(facts.libraries_with_devices(), ".opencl-drivers")}});
  }
  check_choice_of_device(checker, program);
}

}  // namespace clbench::setup
