#include "results/analysis/side.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "results/series.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::analysis {
namespace {

/// Gathers results into one entry for each series, in the order in which it first meets them.
class SideBuilder {
 public:
  void add(store::RunResult row) {
    SideEntry& entry = entry_for(series_of(row.result));
    entry.device = row.result.target->device;
    runs_.insert(row.run);
    entry.rows.push_back(std::move(row));
  }

  /// Empties each entry that `run` was asked for and did not fill. "" stands for every driver.
  void add_requests(const store::Store& store, const Run& run, const std::string& driver) {
    runs_.insert(run.id);
    for (const Request& request : run.requests) {
      if (!driver.empty() && request.driver != driver) continue;
      for (const std::string& id : request.cases)
        leave_empty(run, {id, key_of(request)}, request.device);
    }
    for (const UnmetRequest& unmet : run.unmet_requests) {
      if (!driver.empty() && unmet.driver != driver) continue;
      for (const std::string& id : unmet.cases)
        entry_for({id, {.driver = unmet.driver}}).load_error =
            run.unusable_drivers.at(unmet.driver);
    }
    for (const auto& [id, program] : store.unreported_parts(run.id)) {
      const Target& target = *program->target;
      if (!driver.empty() && target.driver.name != driver) continue;
      SideEntry& entry = leave_empty(run, {id, key_of(target)}, target.device);
      entry.failed_program = program;
      if (const auto own = places_.find(series_of(*program)); own != places_.end())
        entry.load_error = entries_[own->second].load_error;
    }
  }

  /// Entries are in the order in which `bench show` lists them, even those with no result.
  void keep_place_for(const Series& series) { entry_for(series); }

  Side take() { return {.entries = std::move(entries_), .runs = {runs_.begin(), runs_.end()}}; }

 private:
  SideEntry& leave_empty(const Run& run, const Series& series, const Device& device) {
    SideEntry& entry = entry_for(series);
    if (entry.rows.empty() || entry.rows.back().started < run.started) {
      entry.rows.clear();
      entry.device = device;
    }
    return entry;
  }

  SideEntry& entry_for(const Series& series) {
    const auto [place, added] = places_.try_emplace(series, entries_.size());
    if (added) entries_.push_back({.case_id = series.case_id, .driver = series.device.driver});
    return entries_[place->second];
  }

  std::map<Series, std::size_t> places_;
  std::vector<SideEntry> entries_;
  std::set<RunId> runs_;
};

Side results_in(const store::Store& store, const Run& run, const std::string& driver) {
  SideBuilder side;
  for (Result& result : store.listed_results(run.id)) {
    const Target& target = *result.target;
    if (!driver.empty() && target.driver.name != driver) continue;
    if (store::is_of_unmet_request(result)) {
      side.keep_place_for(series_of(result));
    } else {
      side.add({run.id, run.started, std::move(result)});
    }
  }
  side.add_requests(store, run, driver);
  return side.take();
}

/// `later` are runs after those of `rows`, in which the driver did not load.
Side side_from(const store::Store& store, std::vector<store::RunResult> rows,
               const std::string& driver, const std::vector<Run>& later = {}) {
  if (rows.empty() && later.empty()) {
    throw InputError(
        fmt::format("every matching run of '{0}' is excluded; name one as {0}@RUN", driver));
  }
  SideBuilder side;
  if (!rows.empty()) {
    const RunId newest = std::ranges::max_element(rows, {}, &store::RunResult::started)->run;
    for (store::RunResult& row : rows) side.add(std::move(row));
    side.add_requests(store, store.run(newest), driver);
  }
  for (const Run& run : later) side.add_requests(store, run, driver);
  return side.take();
}

/// The driver's newest result for each case. If it has since been asked for a case and did not
/// load, the older result does not stand in.
Side newest_of_driver(const store::Store& store, const std::string& driver) {
  std::vector<store::RunResult> rows = store.newest_results(driver);
  Moment last_loaded = Moment::min();
  for (const store::RunResult& row : rows) last_loaded = std::max(last_loaded, row.started);
  std::vector<Run> later;
  std::set<std::string> unmet_cases;
  const std::vector<RunId> runs = store.runs_of(driver);
  for (auto id = runs.rbegin(); id != runs.rend(); ++id) {
    Run run = store.run(*id);
    if (run.started < last_loaded) break;
    const auto unmet = std::ranges::find(run.unmet_requests, driver, &UnmetRequest::driver);
    if (run.excluded || unmet == run.unmet_requests.end()) continue;
    std::ranges::sort(unmet->cases);  // as newest_results orders its rows
    const std::size_t known = unmet_cases.size();
    unmet_cases.insert(unmet->cases.begin(), unmet->cases.end());
    if (unmet_cases.size() > known) later.insert(later.begin(), std::move(run));
  }
  const auto is_superseded = [&](const std::string& case_id) {
    return unmet_cases.contains(case_id);
  };
  std::erase_if(rows,
                [&](const store::RunResult& row) { return is_superseded(row.result.case_id); });
  Side side = side_from(store, std::move(rows), driver, later);
  std::erase_if(side.entries, [&](const SideEntry& entry) {
    return entry.load_error.empty() && is_superseded(entry.case_id);
  });
  return side;
}

/// "3.1" names "3.1+debian" and "3.1.2", but not "3.10".
bool begins_version(const std::string& version, const std::string& start) {
  return !start.empty() && version.starts_with(start) &&
         std::isdigit(static_cast<unsigned char>(version[start.size()])) == 0;
}

Side side_of_version(const store::Store& store, const std::string& driver,
                     const std::string& wanted) {
  std::set<std::string> known;
  std::set<std::string> matching;
  std::set<std::string> of_revision;
  for (const DriverBuild& build : store.driver_builds()) {
    if (build.name != driver || build.version.empty()) continue;
    known.insert(build.version);
    if (begins_version(build.version, wanted)) matching.insert(build.version);
    if (!wanted.empty() && build.revision == wanted) of_revision.insert(build.version);
  }
  if (known.contains(wanted)) matching = {wanted};
  const bool by_revision = !known.contains(wanted) && !of_revision.empty();
  if (by_revision) matching = of_revision;
  if (matching.size() != 1) {
    throw InputError(fmt::format("'{}' names {} version of the driver '{}', which has run as: {}",
                                 wanted, matching.empty() ? "no" : "more than one", driver,
                                 fmt::join(known, ", ")));
  }
  std::vector<store::RunResult> rows = store.results_of_version(driver, *matching.begin());
  std::erase_if(rows, [&](const store::RunResult& row) {
    return by_revision && row.result.target->driver.revision != wanted;
  });
  return side_from(store, std::move(rows), driver);
}

[[noreturn]] void refuse_driver(const store::Store& store, const std::string& name) {
  std::vector<std::string> drivers;
  for (const DriverBuild& build : store.driver_builds()) {
    if (std::ranges::count(drivers, build.name) == 0) drivers.push_back(build.name);
  }
  const bool is_run = std::ranges::any_of(store.runs(), [&](const Run& run) {
    return run.label == name || fmt::to_string(run.id) == name;
  });
  throw InputError(fmt::format(
      "the database has no results of a driver called '{}' (there are: {}){}", name,
      fmt::join(drivers, ", "),
      is_run ? fmt::format("; for the run, write @{}", name) : did_you_mean(name, drivers)));
}

}  // namespace

Side side_of_run(const store::Store& store, const Run& run) {
  Side side = results_in(store, run, "");
  side.every_driver = true;
  return side;
}

Side find_side(const store::Store& store, const std::string& name) {
  if (name.empty() || name == "@") {
    throw InputError("a side is written as DRIVER, DRIVER=VERSION, DRIVER@RUN or @RUN");
  }
  if (name.starts_with('@')) return side_of_run(store, store.find_run(name.substr(1)));

  store.find_run("");  // an empty database has a better message than an unknown driver
  if (!store.runs_of(name).empty()) return newest_of_driver(store, name);
  const std::size_t mark = name.find_first_of("@=");
  const std::string driver = name.substr(0, mark);
  if (mark == std::string::npos || store.runs_of(driver).empty()) refuse_driver(store, driver);
  const std::string rest = name.substr(mark + 1);
  if (name[mark] == '=') return side_of_version(store, driver, rest);

  const Run run = store.find_run(rest);
  Side side = results_in(store, run, driver);
  if (side.entries.empty()) {
    throw InputError(fmt::format("run {} did not run the driver '{}'", run.id, driver));
  }
  return side;
}

}  // namespace clbench::analysis
