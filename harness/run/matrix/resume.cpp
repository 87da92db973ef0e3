#include "harness/run/matrix/resume.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include "results/store/store.hpp"
#include "support/text.hpp"

namespace clbench::matrix {
std::optional<Run> run_to_continue(const RunArguments& arguments, const Run& fresh,
                                   const std::filesystem::path& database) {
  if (!arguments.resume || !exists(database)) return std::nullopt;
  const store::Store store = store::Store::open_to_write(database);
  const Selection& selection = arguments.selection;
  const bool bare = arguments.label.empty() && arguments.shard == Shard{} &&
                    selection.suite.empty() && selection.cases.empty() &&
                    selection.drivers.empty() && selection.devices.empty();
  const std::vector<Run> runs = bare ? store.runs() : std::vector<Run>{};
  std::optional<RunId> unfinished;
  for (const Run& run : runs) {
    const bool left_some =
        &run == &runs.back() && store.status_counts(run.id).contains(Status::not_run);
    if ((!run.finished || left_some) && run.shard.count == 1) unfinished = run.id;
  }
  return unfinished ? store.run(*unfinished) : store.run_to_resume(fresh);
}

std::vector<drivers::Driver> drivers_of(const Run& run, std::vector<drivers::Driver> drivers) {
  std::erase_if(drivers, [&](const drivers::Driver& driver) {
    return std::ranges::count(run.requests, driver.build.name, &Request::driver) == 0 &&
           !run.unusable_drivers.contains(driver.build.name);
  });
  return drivers;
}

bool request_revived(Run& run, const std::vector<drivers::Driver>& drivers,
                     const std::vector<Case>& cases) {
  std::set<std::string> requested;
  for (const Request& request : run.requests)
    requested.insert(request.cases.begin(), request.cases.end());
  for (const UnmetRequest& request : run.unmet_requests)
    requested.insert(request.cases.begin(), request.cases.end());
  std::vector<Case> wanted;
  std::ranges::copy_if(cases, std::back_inserter(wanted),
                       [&](const Case& test) { return requested.contains(test.id); });
  Selection selection;
  if (const auto devices = run.options.find("device"); devices != run.options.end()) {
    for (const std::string_view choice : split(devices->second, "\n"))
      selection.devices.emplace_back(choice);
  }
  bool revived = false;
  for (const drivers::Driver& driver : drivers) {
    const std::string& name = driver.build.name;
    if (!driver.problem.empty() || std::ranges::count(run.requests, name, &Request::driver) > 0)
      continue;
    std::ranges::move(requests_for({driver}, wanted, selection), std::back_inserter(run.requests));
    std::erase_if(run.unmet_requests,
                  [&](const UnmetRequest& unmet) { return unmet.driver == name; });
    run.unusable_drivers.erase(name);
    revived = true;
  }
  return revived;
}

}  // namespace clbench::matrix
