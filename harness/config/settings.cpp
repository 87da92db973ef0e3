#include "harness/config/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "harness/config/table.hpp"
#include "support/file.hpp"
#include "support/text.hpp"
#include "workloads/catalogue.hpp"

namespace clbench::config {
namespace {

namespace fs = std::filesystem;

/// This limit leaves room for some twenty thousand entries.
constexpr std::uintmax_t max_settings_bytes = 4 << 20;

std::vector<std::string> suites_in(const SettingsTable& entry) {
  return entry.has("suites") ? entry.texts("suites") : std::vector<std::string>{"user", "nightly"};
}

DriverSettings driver_in(const SettingsTable& entry, const fs::path& folder) {
  entry.allow_only({"name", "icd", "prefix", "env", "revision", "trace", "baseline"});
  DriverSettings driver{.name = entry.required_text("name"),
                        .icd = with_home(entry.text("icd")),
                        .env = entry.environment("env"),
                        .revision = entry.text("revision"),
                        .trace = entry.flag("trace").value_or(true),
                        .baseline = entry.text("baseline")};
  if (driver.name.find_first_of("@=") != std::string::npos) {
    throw entry.error("name", "a driver's name cannot hold '@' or '=', which `compare` reads");
  }
  const std::string prefix = with_home(entry.text("prefix"));
  if (driver.icd.empty() == prefix.empty()) {
    throw entry.error("prefix", "[[driver]] needs either 'icd' or 'prefix'");
  }
  if (!prefix.empty()) {
    driver.prefix = (folder / prefix).lexically_normal();
  } else if (driver.icd.find('/') != std::string::npos || driver.icd.ends_with(".icd") ||
             fs::exists(folder / driver.icd)) {
    driver.icd = (folder / driver.icd).lexically_normal();
  }
  return driver;
}

void require_baseline(const SettingsTable& entry, const std::vector<DriverSettings>& drivers) {
  std::vector<std::string> others;
  for (const DriverSettings& driver : drivers) {
    if (driver.name != entry.text("name")) others.push_back(driver.name);
  }
  const std::string name = entry.text("baseline");
  if (!entry.has("baseline") || std::ranges::count(others, name) != 0) return;
  throw entry.error("baseline", fmt::format("'baseline' must name another [[driver]], not '{}'{}",
                                            name, did_you_mean(name, others)));
}

/// A baseline is the fixed side of a comparison, so following baselines must never lead back.
void refuse_baseline_cycle(const SettingsTable& entry, const std::vector<DriverSettings>& drivers) {
  std::vector<std::string> chain{entry.text("name")};
  while (chain.size() <= drivers.size()) {
    const auto driver = std::ranges::find(drivers, chain.back(), &DriverSettings::name);
    if (driver == drivers.end()) return;
    chain.push_back(driver->baseline);
    if (chain.back() != chain.front()) continue;
    throw entry.error("baseline",
                      fmt::format("the baselines form a cycle ({}); remove 'baseline' from the "
                                  "driver that the others are measured against",
                                  fmt::join(chain, " -> ")));
  }
}

std::vector<Metric> metrics_in(const SettingsTable& entry) {
  std::vector<Metric> metrics;
  const auto all = entry.table("metrics");
  if (!all) return metrics;
  for (const std::string& name : all->keys()) {
    const SettingsTable one = all->table(name).value_or(*all);
    one.allow_only({"pattern", "unit"});
    metrics.push_back({name, one.required_text("pattern"), one.required_text("unit")});
    try {
      check_metric(metrics.back());
    } catch (const InputError& error) {
      throw all->error(name, error.what());
    }
  }
  return metrics;
}

CommandSettings command_in(const SettingsTable& entry, const fs::path& folder) {
  entry.allow_only(
      {"name", "argv", "cwd", "env", "trace", "suites", "timeout", "timed", "metrics"});
  const std::string name = entry.required_text("name");
  const Command command{.argv = entry.texts("argv"),
                        .cwd = (folder / with_home(entry.text("cwd"))).lexically_normal(),
                        .env = entry.environment("env"),
                        .trace = entry.flag("trace").value_or(true),
                        .timed = entry.flag("timed").value_or(true),
                        .timeout_s = entry.number("timeout"),
                        .metrics = metrics_in(entry)};
  if (command.timeout_s && !(*command.timeout_s > 0 && *command.timeout_s <= 1e7)) {
    throw entry.error("timeout", "'timeout' must be above 0 and at most 10000000 seconds");
  }
  if (command.argv.empty() || command.argv.front().empty()) {
    throw entry.error("argv", "[[command]] needs an 'argv' that starts with a program");
  }
  return {name, command, suites_in(entry)};
}

workloads::Workload workload_in(const SettingsTable& entry) {
  const std::string name = entry.required_text("workload");
  std::vector<std::string> names;
  for (const workloads::Workload& workload : workloads::all_workloads()) {
    if (workload.keys.empty()) continue;
    if (workload.name == name) return workload;
    names.push_back(workload.name);
  }
  throw entry.error("workload",
                    fmt::format("'workload' must be one of {}, not '{}'{}", fmt::join(names, ", "),
                                name, did_you_mean(name, names)));
}

CaseSettings case_in(const SettingsTable& entry, const fs::path& folder) {
  const workloads::Workload workload = workload_in(entry);
  const std::vector<std::string> own_keys{"workload", "name", "suites"};
  std::vector<std::string> keys = workload.keys;
  keys.insert(keys.end(), own_keys.begin(), own_keys.end());

  Parameters::Map values;
  Properties places{{"", entry.place("")}};
  for (auto& leaf : entry.leaves(own_keys)) {
    if (std::ranges::find(keys, leaf.key) == keys.end()) {
      throw InputError(fmt::format("{}: unknown key '{}' for {}{}", leaf.place, leaf.key,
                                   workload.name, did_you_mean(leaf.key, keys)));
    }
    auto* text = std::get_if<std::string>(&leaf.value);
    if (text != nullptr && std::ranges::count(workload.file_keys, leaf.key) != 0) {
      *text = (folder / with_home(*text)).lexically_normal();
    }
    values.emplace(leaf.key, leaf.value);
    places.emplace(leaf.key, leaf.place);
  }
  return {{.id = workload.name + "/" + entry.required_text("name"),
           .family = workload.name,
           .parameters = Parameters(std::move(values)),
           .suites = suites_in(entry)},
          places};
}

Expectation expectation_in(const SettingsTable& entry) {
  entry.allow_only({"driver", "case", "signature", "slowdown", "reason", "link"});
  Expectation expectation{.driver = entry.text("driver", "*"),
                          .case_id = entry.text("case", "*"),
                          .signature = entry.text("signature"),
                          .slowdown = entry.number("slowdown"),
                          .reason = entry.text("reason"),
                          .link = entry.text("link")};
  if (expectation.signature.empty() == !expectation.slowdown) {
    throw entry.error("slowdown", "[[expect]] needs either 'signature' or 'slowdown'");
  }
  const std::string& id = expectation.signature;
  if (!id.empty() &&
      (id.size() != 12 || id.find_first_not_of("0123456789abcdef") != std::string::npos)) {
    throw entry.error(
        "signature",
        "'signature' must be a whole id from `bench crashes`, which has 12 hexadecimal digits");
  }
  if (expectation.slowdown && !(*expectation.slowdown > 1)) {
    throw entry.error("slowdown", "'slowdown' must be a ratio of times above 1, such as 1.3");
  }
  return expectation;
}

std::vector<FileSettings> files_in(const SettingsTable& top, const std::string& table) {
  std::vector<FileSettings> patterns;
  for (const auto& entry : top.entries(table)) {
    entry.allow_only({"files", "suites"});
    if (entry.texts("files").empty())
      throw entry.error("files", fmt::format("[[{}]] needs 'files'", table));
    for (const auto& pattern : entry.texts("files"))
      patterns.push_back({pattern, suites_in(entry), entry.place("files")});
  }
  return patterns;
}

Policy policy_in(const SettingsTable& top) {
  Policy policy;
  if (const auto compare = top.table("compare")) {
    compare->allow_only({"threshold"});
    const double percent = compare->number("threshold").value_or(100 * policy.threshold);
    if (!(percent > 0 && percent < 1e4)) {
      throw compare->error("threshold", "'threshold' must be a percentage above 0, such as 5");
    }
    policy.threshold = percent / 100;
  }
  if (const auto signatures = top.table("signatures")) {
    signatures->allow_only({"ignore_frames"});
    policy.ignored_frames = signatures->texts("ignore_frames");
  }
  for (const auto& entry : top.entries("expect")) {
    policy.expectations.push_back(expectation_in(entry));
  }
  return policy;
}

toml::table parsed_toml(const fs::path& file) {
  try {
    return toml::parse(read_text(file, max_settings_bytes), file.string());
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}: {}", place_of(error.source()), error.description()));
  }
}

}  // namespace

Settings load_settings(const fs::path& file) {
  const toml::table document = parsed_toml(file);
  const SettingsTable top(document, "the settings");
  top.allow_only(
      {"driver", "kernels", "recordings", "command", "case", "expect", "compare", "signatures"});

  Settings settings{.file = fs::absolute(file).lexically_normal(), .policy = policy_in(top)};
  const fs::path folder = settings.file.parent_path();
  std::set<std::string> taken;
  const auto claim = [&](const SettingsTable& entry, const std::string& what) {
    if (!taken.insert(what).second) throw entry.error("name", what + " is defined twice");
  };
  for (const auto& entry : top.entries("driver")) {
    claim(entry, "driver " + settings.drivers.emplace_back(driver_in(entry, folder)).name);
  }
  for (const auto& entry : top.entries("driver")) {
    require_baseline(entry, settings.drivers);
    refuse_baseline_cycle(entry, settings.drivers);
  }
  for (const auto& entry : top.entries("command")) {
    claim(entry, "command " + settings.commands.emplace_back(command_in(entry, folder)).name);
  }
  for (const auto& entry : top.entries("case")) {
    claim(entry, "case " + settings.cases.emplace_back(case_in(entry, folder)).test.id);
  }
  settings.kernels = files_in(top, "kernels");
  settings.recordings = files_in(top, "recordings");
  return settings;
}

}  // namespace clbench::config
