#include "harness/run/matrix/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace clbench::matrix {
namespace {

bool holds(const std::vector<std::string>& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

/// A suite runs whole, so a pattern for some of its tests selects it.
bool case_matches(const std::string& pattern, const Case& test) {
  return glob_matches(pattern, test.id) ||
         (test.has_parts && pattern.starts_with(glob_escaped(test.id) + '/'));
}

std::vector<Case> in_suite(const std::vector<Case>& cases, const std::string& suite) {
  std::vector<Case> chosen;
  std::set<std::string> suites;
  for (const Case& test : cases) {
    if (holds(test.suites, suite)) chosen.push_back(test);
    suites.insert(test.suites.begin(), test.suites.end());
  }
  if (!chosen.empty()) return chosen;
  throw InputError(fmt::format("--suite: no suite is called '{}' (there are {}){}", suite,
                               fmt::join(suites, ", "),
                               did_you_mean(suite, {suites.begin(), suites.end()})));
}

/// Every id, and every start of one as a glob, such as "matmul/*".
std::vector<std::string> likely_patterns(const std::vector<Case>& cases) {
  std::set<std::string> patterns;
  for (const Case& test : cases) {
    patterns.insert(test.id);
    for (auto slash = test.id.find('/'); slash != std::string::npos;
         slash = test.id.find('/', slash + 1)) {
      patterns.insert(test.id.substr(0, slash + 1) + '*');
    }
  }
  return {patterns.begin(), patterns.end()};
}

}  // namespace

bool device_matches(const std::string& choice, const Device& device) {
  return choice == device.type || choice == std::to_string(device.index) ||
         glob_matches(choice, device.name);
}

std::string canonical_text(const Selection& selection) {
  std::vector<std::string> flags;
  if (selection.is_smoke() || !selection.suite.empty()) {
    flags.push_back("--suite " + shell_quoted(selection.is_smoke() ? "smoke" : selection.suite));
  }
  const auto add = [&](const char* flag, const std::vector<std::string>& values) {
    for (const std::string& value : std::set(values.begin(), values.end()))
      flags.push_back(flag + shell_quoted(value));
  };
  add("--case ", selection.cases);
  add("--driver ", selection.drivers);
  add("--device ", selection.devices);
  return fmt::format("{}", fmt::join(flags, " "));
}

std::vector<Case> selected_cases(const std::vector<Case>& cases, const Selection& selection) {
  const std::string suite = selection.is_smoke() ? "smoke" : selection.suite;
  std::vector<Case> chosen = suite.empty() ? cases : in_suite(cases, suite);
  for (const std::string& pattern : selection.cases) {
    if (std::ranges::any_of(chosen, [&](const Case& test) { return case_matches(pattern, test); }))
      continue;
    const std::string hint = did_you_mean(pattern, likely_patterns(chosen));
    throw InputError(fmt::format("--case: no case{} matches '{}'{}",
                                 suite.empty() ? "" : " of the suite " + suite, pattern,
                                 hint.empty() ? "; `bench list --case '*'` shows them all" : hint));
  }
  std::erase_if(chosen, [&](const Case& test) {
    return !selection.cases.empty() &&
           std::ranges::none_of(selection.cases, [&](const std::string& pattern) {
             return case_matches(pattern, test);
           });
  });
  return chosen;
}

std::vector<drivers::Driver> selected_drivers(std::vector<drivers::Driver> drivers,
                                              const Selection& selection) {
  if (selection.drivers.empty()) return drivers;
  std::vector<std::string> names;
  names.reserve(drivers.size());
  for (const drivers::Driver& driver : drivers) names.push_back(driver.build.name);
  // In the order of the flags: the first is the one that the others are timed against.
  std::vector<drivers::Driver> chosen;
  std::set<std::string> taken;
  std::vector<std::string> wanted = selection.drivers;
  for (const drivers::Driver& driver : drivers) {
    if (holds(selection.drivers, driver.build.name) && !driver.baseline.empty())
      wanted.push_back(driver.baseline);
  }
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      if (!drivers.empty() && drivers.back().origin == drivers::Origin::guess) names.pop_back();
      throw InputError(fmt::format("--driver: no driver is called '{}' (there are: {}){}", name,
                                   fmt::join(names, ", "), did_you_mean(name, names)));
    }
    if (taken.insert(name).second)
      chosen.emplace_back(drivers[found - names.begin()]).origin = drivers::Origin::user;
  }
  return chosen;
}

void require_devices(const std::vector<drivers::Driver>& drivers, const Selection& selection) {
  for (const std::string& choice : selection.devices) {
    std::vector<std::string> offered;
    bool found = false;
    for (const drivers::Driver& driver : drivers) {
      found |= driver.origin == drivers::Origin::user &&
               driver.devices.empty();  // it may be the lost driver's
      for (const drivers::DriverDevice& device : driver.devices) {
        const Device& identity = device.identity;
        found |= device_matches(choice, identity);
        offered.push_back(fmt::format("{} has {} {}, '{}'", driver.build.name, identity.type,
                                      identity.index, identity.name));
      }
    }
    if (!found && !offered.empty()) {
      throw InputError(
          fmt::format("--device: no device matches '{}'; {}", choice, fmt::join(offered, "; ")));
    }
  }
}

std::vector<Request> requests_for(const std::vector<drivers::Driver>& drivers,
                                  const std::vector<Case>& cases, const Selection& selection) {
  std::vector<Request> requests;
  for (const drivers::Driver& driver : drivers) {
    std::vector<Device> devices;
    for (const drivers::DriverDevice& device : driver.devices) {
      const auto matches = [&](const std::string& choice) {
        return device_matches(choice, device.identity);
      };
      if (selection.devices.empty() || std::ranges::any_of(selection.devices, matches))
        devices.push_back(device.identity);
    }
    for (const Device& device : devices) {
      Request request{driver.build.name, device};
      const bool spared = selection.devices.empty() && device.type != "cpu";
      for (const Case& test : cases) {
        const bool repeated = test.chooses_device && &device != devices.data();
        if (!repeated && !(spared && test.dangerous)) request.cases.push_back(test.id);
      }
      if (!request.cases.empty()) requests.push_back(std::move(request));
    }
  }
  return requests;
}

std::vector<UnmetRequest> unmet_requests_for(const std::vector<drivers::Driver>& drivers,
                                             const std::vector<Case>& cases) {
  std::vector<UnmetRequest> requests;
  for (const drivers::Driver& driver : drivers) {
    if (driver.problem.empty() || driver.origin != drivers::Origin::user || cases.empty()) continue;
    UnmetRequest& request = requests.emplace_back(UnmetRequest{driver.build.name});
    for (const Case& test : cases) request.cases.push_back(test.id);
  }
  return requests;
}

}  // namespace clbench::matrix
