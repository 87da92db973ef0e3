#include "harness/judge/setup/checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace clbench::setup {
namespace {

bool has_working_device(const Facts& facts) {
  const LoadTest& offered = facts.loader.test;
  if (!offered.death.empty() || (facts.program && facts.program->found_no_platform)) return false;
  std::size_t failing = 0;
  for (const InstalledDriver& driver : facts.drivers) {
    if (!driver.registered || !offered.offers_a_platform_of(driver.alone)) continue;
    for (const ListedDevice& device : driver.alone.devices())
      failing += device.kernel_error.empty() ? 0 : 1;
  }
  return offered.devices().size() > failing;
}

/// Says what little is known when nothing works and no check has found the cause.
void add_last_resort(Checker& checker) {
  const Facts& facts = checker.facts;
  const Loader& loader = facts.loader;
  std::vector<std::string> idle;
  for (const InstalledDriver& driver : facts.drivers) {
    if (driver.registered) idle.push_back(driver.title() + ' ' + driver.alone.failure());
  }
  if (loader.test.works() && facts.program) {
    checker.add("no-platform", Severity::error,
                {{"platforms", names_of(loader.test.devices())},
                 {"command", shell_words(facts.program->command)}});
  } else if (idle.empty()) {
    checker.add("no-driver", Severity::error,
                {{"loader", loader.file},
                 {"places", places_of(loader)},
                 {"command", checker.install_cpu_driver()}});
  } else {
    checker.add("no-device", Severity::error,
                {{"drivers", fmt::format("{}", fmt::join(idle, "; "))},
                 {"command", checker.install_cpu_driver()}});
  }
}

/// Root needs no sudo, and a container seldom has it.
void drop_sudo(std::string& remedy) {
  remedy.insert(0, "\n");
  for (const std::string before : {"\n", "&& ", "| "}) {
    for (std::size_t at = 0; (at = remedy.find(before + "sudo ", at)) != std::string::npos;)
      remedy.erase(at + before.size(), std::string_view("sudo ").size());
  }
  remedy.erase(0, 1);
}

}  // namespace

std::vector<Finding> findings_in(const Facts& facts) {
  const bool works = has_working_device(facts);
  Checker checker{facts, works ? Severity::warning : Severity::error};
  check_drivers(checker);
  check_loader(checker);
  if (!facts.loader.file.empty()) check_gpus(checker);
  if (facts.program) check_program(checker);
  if (!works && !has_error(checker.findings)) add_last_resort(checker);
  // A program that used a device and did not fail shows that nothing here stops it.
  const bool program_worked = facts.program && !facts.program->failed &&
                              !facts.program->used.empty() && !checker.has("linker-missing");
  for (Finding& finding : checker.findings) {
    if (program_worked) finding.severity = Severity::warning;
    if (facts.machine.is_root) drop_sudo(finding.remedy);
  }
  std::ranges::stable_sort(checker.findings, {}, &Finding::severity);
  return std::move(checker.findings);
}

void Checker::add(const std::string& entry, Severity severity, const Properties& values) {
  Finding finding = make_finding(entry, severity, values);
  if (std::ranges::count(findings, finding.message, &Finding::message) == 0)
    findings.push_back(std::move(finding));
}

bool Checker::has(const std::string& kind) const {
  return std::ranges::count(findings, kind, &Finding::kind) != 0;
}

std::string Checker::install_loader() const {
  if (!facts.loader.conda_prefix.empty())
    return "conda install -p " + shell_quoted(facts.loader.conda_prefix) +
           " -c conda-forge ocl-icd";
  if (facts.other_loaders.empty() || facts.loader.file.empty()) return command("loader");
  return "export LD_PRELOAD=" + shell_quoted(facts.other_loaders.front().string());
}

std::string Checker::install_cpu_driver() const {
  return "# This installs a driver for the CPU:\n" +
         (facts.loader.conda_prefix.empty()
              ? command("cpu")
              : "conda install -p " + shell_quoted(facts.loader.conda_prefix) +
                    " -c conda-forge pocl");
}

std::string disabling_command(const InstalledDriver& driver) {
  if (driver.icd.empty()) return "unset " + driver.variable;
  return "sudo " + shell_words({"mv", driver.icd, driver.icd.string() + ".disabled"});
}

std::string registering_command(const Loader& loader, const InstalledDriver& driver) {
  const std::filesystem::path folder =
      loader.places.empty() ? loader.default_folder : loader.places.front();
  const std::string sudo = loader.conda_prefix.empty() ? "sudo " : "";
  return sudo + shell_words({"mkdir", "-p", folder}) + " && " + sudo +
         shell_words(
             {"ln", "-s", driver.icd, folder / ("linked-" + driver.icd.filename().string())});
}

std::string names_of(const std::vector<ListedDevice>& devices) {
  std::vector<std::string> names;
  for (const ListedDevice& device : devices) {
    if (std::ranges::count(names, device.name) == 0) names.push_back(device.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string places_of(const Loader& loader) {
  std::string text;
  for (const auto& place : loader.places) text += (text.empty() ? "" : ", ") + place.string();
  return text.empty() ? "a place that clbench cannot tell" : text;
}

std::string last_words(const std::string& output) {
  constexpr std::size_t max_length = 300;
  const auto lines = split(trimmed(output), "\n");
  if (lines.empty()) return {};
  const std::string last_two = lines.size() == 1
                                   ? std::string(lines[0])
                                   : fmt::format("{} / {}", lines[lines.size() - 2], lines.back());
  return fmt::format(" It last wrote: \"{}\"", last_two.substr(0, max_length));
}

std::string line_like(const std::string& output, const std::string& pattern) {
  for (const std::string_view line : split(output, "\n")) {
    if (glob_matches(pattern, std::string(line))) return std::string(line);
  }
  return {};
}

std::optional<std::string> clashing_llvms(const LinkerLog& linker, const std::string& output) {
  // Two copies often live together in peace, so only LLVM's own complaint counts.
  if (line_like(output, "*Option*registered more than once*").empty() &&
      line_like(output, "*inconsistency in registered CommandLine options*").empty())
    return std::nullopt;
  const auto files = linker.loaded_like("libLLVM*");
  return files.empty() ? "" : fmt::format(" ({})", fmt::join(files, ", "));
}

}  // namespace clbench::setup
