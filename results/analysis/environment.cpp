#include "results/analysis/environment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace clbench::analysis {
namespace {

std::string property(const Properties& properties, const std::string& name) {
  const auto found = properties.find(name);
  return found == properties.end() ? "" : found->second;
}

double number_in(const Properties& properties, const std::string& name) {
  return std::strtod(property(properties, name).c_str(), nullptr);
}

class DifferenceList {
 public:
  explicit DifferenceList(std::vector<Difference>& list, std::string driver = "")
      : list_(list), driver_(std::move(driver)) {}

  void add(const std::string& what, const std::string& a, const std::string& b) {
    if (a != b) list_.push_back({driver_, what, a, b});
  }

  void add_each(const std::string& prefix, const Properties& a, const Properties& b) {
    Properties both = a;
    both.insert(b.begin(), b.end());
    for (const auto& [name, value] : both) add(prefix + name, property(a, name), property(b, name));
  }

 private:
  std::vector<Difference>& list_;
  std::string driver_;
};

std::string names_only_in(const Properties& modules, const Properties& others) {
  std::vector<std::string_view> names;
  for (const auto& [name, id] : modules) {
    if (!others.contains(name)) names.emplace_back(name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

void warn_of_run(const Run& run, std::vector<std::string>& warnings) {
  const auto warn = [&](const std::string& text) {
    std::string line = fmt::format("run {} {}", run.id, text);
    if (std::ranges::count(warnings, line) == 0) warnings.push_back(std::move(line));
  };
  if (const std::vector<int> missing = missing_shards(run); !missing.empty()) {
    warn(fmt::format("lacks shard {} of {}", fmt::join(missing, ", "), run.shard.count));
  } else if (!run.finished) {
    warn("has not finished; `bench run --resume` continues an interrupted run");
  }
  if (run.excluded) warn("is excluded from history");
  for (const RunPart& part : run.parts) {
    if (number_in(part.conditions, "throttle_events") > 0) {
      warn("was throttled: its CPU slowed down to cool, so its times may be too long");
    }
  }
}

}  // namespace

std::vector<Difference> target_differences(const Target& a, const Target& b) {
  constexpr std::size_t build_id_digits = 12;
  std::vector<Difference> differences;
  DifferenceList driver(differences, b.driver.name);
  driver.add("driver version", a.driver.version, b.driver.version);
  driver.add("revision", a.driver.revision, b.driver.revision);
  driver.add("platform", a.driver.platform, b.driver.platform);
  driver.add("platform version", a.driver.platform_version, b.driver.platform_version);
  driver.add("library", a.driver.library, b.driver.library);
  for (const auto& [name, id] : a.driver.modules) {
    if (!b.driver.modules.contains(name)) continue;
    driver.add("build of " + name, id.substr(0, build_id_digits),
               b.driver.modules.at(name).substr(0, build_id_digits));
  }
  driver.add("other modules", names_only_in(a.driver.modules, b.driver.modules),
             names_only_in(b.driver.modules, a.driver.modules));
  driver.add_each("env ", a.driver.environment, b.driver.environment);
  driver.add("device name", a.device.name, b.device.name);
  driver.add("device type", a.device.type, b.device.type);
  driver.add("device hardware", a.device.hardware, b.device.hardware);
  driver.add_each("device ", a.device.limits, b.device.limits);

  DifferenceList host(differences);
  host.add("host", a.host.name, b.host.name);
  host.add("host CPU", a.host.cpu, b.host.cpu);
  host.add("host cores", std::to_string(a.host.cores), std::to_string(b.host.cores));
  host.add("host system", a.host.system, b.host.system);
  return differences;
}

std::vector<Difference> run_differences(const Run& a, const Run& b) {
  std::vector<Difference> differences;
  DifferenceList list(differences);
  list.add("clbench", a.clbench_version, b.clbench_version);
  for (const std::string name : {"governor", "cpu_max_mhz", "tracing"}) {
    list.add(name, property(a.conditions, name), property(b.conditions, name));
  }
  return differences;
}

std::vector<Difference> side_differences(const std::vector<Match>& matches, const SideSummary& a,
                                         const SideSummary& b) {
  std::map<DeviceKey, const Match*> newest;
  for (const Match& match : matches) {
    if (match.a == nullptr || !match.b->ran()) continue;
    const auto age = [](const Match& one) {
      return std::pair(one.b->rows.back().started, one.a->rows.back().started);
    };
    const Match*& kept = newest[key_of(match.b->driver, match.b->device)];
    if (kept == nullptr || age(*kept) < age(match)) kept = &match;
  }
  std::vector<Difference> differences;
  if (!a.runs.empty() && !b.runs.empty())
    differences = run_differences(a.runs.back(), b.runs.back());
  for (const auto& [device, match] : newest) {
    for (Difference& one :
         target_differences(*match->a->newest().target, *match->b->newest().target)) {
      if (std::ranges::count(differences, one) == 0) differences.push_back(std::move(one));
    }
  }
  return differences;
}

std::vector<std::string> run_warnings(const SideComparison& comparison) {
  std::vector<std::string> warnings;
  for (const SideSummary* side : {&comparison.a, &comparison.b}) {
    for (const Run& run : side->runs) warn_of_run(run, warnings);
  }
  // Turns cancel a moving clock; separate runs do not.
  if (comparison.paired || comparison.families.empty()) return warnings;
  const Properties& a = comparison.a.runs.back().conditions;
  const Properties& b = comparison.b.runs.back().conditions;
  const double a_mhz = number_in(a, "cpu_mhz");
  const double b_mhz = number_in(b, "cpu_mhz");
  if (a_mhz > 0 && b_mhz > 0 &&
      std::abs(std::log(b_mhz / a_mhz)) > std::log1p(comparison.threshold)) {
    warnings.push_back(
        fmt::format("the CPU ran at {:.0f} MHz in run {} and at {:.0f} MHz in run {}", a_mhz,
                    comparison.a.runs.back().id, b_mhz, comparison.b.runs.back().id));
  }
  if (const std::string governor = property(b, "governor");
      !governor.empty() && governor != "performance") {
    warnings.push_back(fmt::format(
        "the CPU governor was '{}', which moves the clock; 'performance' gives steadier times",
        governor));
  }
  return warnings;
}

}  // namespace clbench::analysis
