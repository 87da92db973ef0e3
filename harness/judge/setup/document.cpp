#include "harness/judge/setup/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/setup/checks.hpp"
#include "results/driver_variables.hpp"
#include "results/report/format.hpp"
#include "results/setup_finding_json.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

using report::Tone;

/// Others may hold secrets, and the output is meant to be pasted in public.
Properties variables_that_matter(const Facts& facts) {
  const Known known = read_known();
  std::vector<std::string> patterns = known.loader_variables;
  patterns.insert(patterns.end(), {"LD_LIBRARY_PATH", "LD_PRELOAD", "CONDA_PREFIX", "VIRTUAL_ENV"});
  for (const KnownDriver& driver : known.drivers) {
    patterns.insert(patterns.end(), driver.hiding.begin(), driver.hiding.end());
    patterns.insert(patterns.end(), driver.variables.begin(), driver.variables.end());
  }
  Properties variables = facts.environment;
  std::erase_if(variables, [&](const auto& one) { return !passes_filter(patterns, one.first); });
  hide_credentials(variables);
  return variables;
}

report::Cell state_of(const InstalledDriver& driver, const Loader& loader) {
  if (driver.library.empty()) return {"names no library", Tone::bad};
  if (!driver.registered) return {"not where the loader looks", Tone::faint};
  const std::vector<ListedDevice> devices = driver.alone.devices();
  if (!driver.alone.works()) {
    const bool is_idle = driver.alone.load_error.empty() && driver.alone.death.empty();
    if (is_idle && !devices.empty()) return {"cannot run a kernel", Tone::bad};
    return {driver.alone.failure(), is_idle ? Tone::faint : Tone::bad};
  }
  if (!loader.test.death.empty() || !loader.test.offers_a_platform_of(driver.alone))
    return {"works only by itself", Tone::warning};
  return {std::ranges::all_of(devices, &ListedDevice::ran_kernel) ? "runs a kernel" : "is listed",
          Tone::good};
}

report::Table drivers_table(const Facts& facts, bool for_maintainer) {
  report::Table table({{"driver"}, {"state"}, {"devices"}, {for_maintainer ? "version" : ""}});
  for (const InstalledDriver& driver : facts.drivers) {
    if (!driver.registered && !for_maintainer) continue;
    const auto& platforms = driver.alone.platforms;
    table.add_row(
        {for_maintainer || driver.icd.empty() ? driver.title() : driver.icd.filename().string(),
         state_of(driver, facts.loader), names_of(driver.alone.devices()),
         for_maintainer && !platforms.empty() ? platforms.front().version : ""});
  }
  return table;
}

std::string loader_line(const Loader& loader) {
  if (loader.file.empty()) return "Loader: none";
  return fmt::format("Loader: {} ({}OpenCL {}){}", loader.file.string(),
                     loader.is_ocl_icd ? "ocl-icd, " : "", loader.test.loader_version,
                     loader.places.empty() ? "" : ", which looks in " + places_of(loader));
}

Json platforms_json(const LoadTest& test) {
  Json platforms = Json::array();
  for (const ListedPlatform& platform : test.platforms) {
    Json devices = Json::array();
    for (const ListedDevice& device : platform.devices)
      devices.push_back({{"name", device.name}, {"type", device.type}});
    platforms.push_back(
        {{"name", platform.name}, {"version", platform.version}, {"devices", devices}});
  }
  return platforms;
}

Json loader_json(const Loader& loader) {
  if (loader.file.empty()) return {};
  return {{"file", loader.file.string()},
          {"opencl_version", loader.test.loader_version},
          {"layers", loader.has_layers},
          {"looks_in", std::vector<std::string>(loader.places.begin(), loader.places.end())},
          {"platforms", platforms_json(loader.test)}};
}

}  // namespace

report::Document findings_document(const std::vector<Finding>& findings) {
  report::Document document;
  for (const Finding& finding : findings) {
    document.line({{Json(finding.severity).get<std::string>(),
                    finding.severity == Severity::error ? Tone::bad : Tone::warning},
                   fmt::format(" ({}): {}", finding.kind, finding.message)});
    document.block(finding.remedy);
  }
  return document;
}

report::Document examination_document(const Examination& examination, bool for_maintainer) {
  const auto& [facts, findings] = examination;
  report::Document document;
  if (for_maintainer) document.heading("bench doctor, of clbench " CLBENCH_VERSION);
  document.line(fmt::format("System: {}{}", facts.machine.system,
                            facts.machine.sandbox.empty() ? "" : ", in " + facts.machine.sandbox));
  for (const Gpu& gpu : facts.machine.gpus)
    document.line(fmt::format("GPU: {}, module {} {}", gpu.title(),
                              gpu.module.empty() ? "none" : gpu.module, gpu.module_version));
  if (facts.program) {
    const ProgramRun& program = *facts.program;
    document.line(fmt::format("Program: {} used {}, and {}", shell_words(program.command),
                              program.used.empty() ? "no device" : names_of(program.used),
                              program.ending) +
                  '.' + (program.failed ? last_words(program.output) : ""));
  }
  document.line(loader_line(facts.loader));
  for (const auto& other : facts.other_loaders) document.line("Another loader: " + other.string());
  if (for_maintainer) {
    for (const auto& [name, value] : variables_that_matter(facts))
      document.line(fmt::format("Environment: {}={}", name, value));
  }
  document.table(drivers_table(facts, for_maintainer));
  document.append(findings_document(findings));
  const auto errors =
      static_cast<std::size_t>(std::ranges::count(findings, Severity::error, &Finding::severity));
  if (findings.empty()) {
    document.line("The set-up is sound.", Tone::good);
  } else {
    document.line(fmt::format("Found {} and {}.", report::counted(errors, "error"),
                              report::counted(findings.size() - errors, "warning")));
  }
  return document;
}

std::string examination_json(const Examination& examination) {
  const Facts& facts = examination.facts;
  Json all{{"findings", examination.findings},
           {"system", facts.machine.system},
           {"sandbox", facts.machine.sandbox.empty() ? Json() : Json(facts.machine.sandbox)},
           {"environment", variables_that_matter(facts)},
           {"loader", loader_json(facts.loader)},
           {"other_loaders",
            std::vector<std::string>(facts.other_loaders.begin(), facts.other_loaders.end())},
           {"drivers", Json::array()},
           {"gpus", Json::array()},
           {"program", Json()}};
  for (const InstalledDriver& driver : facts.drivers) {
    all["drivers"].push_back({{"icd", driver.icd.empty() ? Json() : Json(driver.icd.string())},
                              {"library", driver.library},
                              {"registered", driver.registered},
                              {"state", state_of(driver, facts.loader).text},
                              {"platforms", platforms_json(driver.alone)}});
  }
  for (const Gpu& gpu : facts.machine.gpus) {
    all["gpus"].push_back(
        {{"vendor", gpu.known.name}, {"address", gpu.address}, {"module", gpu.module}});
  }
  if (facts.program) {
    all["program"] = {{"command", facts.program->command},
                      {"ending", facts.program->ending},
                      {"devices", Json::array()}};
    for (const ListedDevice& device : facts.program->used)
      all["program"]["devices"].push_back({{"name", device.name}, {"type", device.type}});
  }
  return printed_json(all);
}

}  // namespace clbench::setup
