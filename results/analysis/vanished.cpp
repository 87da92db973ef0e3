#include "results/analysis/vanished.hpp"

#include <algorithm>
#include <set>

namespace clbench::analysis {
namespace {

/// The last run with the same selection and host, preferring one that a gate has judged.
std::optional<RunId> last_run_like(const store::Store& store, const Run& run) {
  const std::vector<Run> runs = store.runs();
  std::optional<RunId> unjudged;
  for (auto other = runs.rbegin(); other != runs.rend(); ++other) {
    if (other->started >= run.started || other->excluded || other->selection != run.selection ||
        other->host.name != run.host.name)
      continue;
    if (store.was_reported(other->id)) return other->id;
    if (!unjudged) unjudged = other->id;
  }
  return unjudged;
}

}  // namespace

Vanished vanished_from(const store::Store& store, const Run& run, const Side& tonight,
                       bool drivers_discovered) {
  const auto last = last_run_like(store, run);
  if (!last) return {};
  Vanished gone;
  for (const Request& old : store.run(*last).requests) {
    const bool listed = std::ranges::count(run.requests, old.driver, &Request::driver) > 0;
    const bool accounted_for =
        std::ranges::count(run.unmet_requests, old.driver, &UnmetRequest::driver) > 0 ||
        std::ranges::any_of(run.requests,
                            [&](const Request& now) { return key_of(now) == key_of(old); });
    if (accounted_for || !(listed || drivers_discovered)) continue;
    for (const std::string& id : old.cases)
      gone.on_lost_devices.push_back({id, old.driver, old.device});
  }

  std::set<std::string> cases;
  std::set<DeviceKey> devices;
  for (const SideEntry& entry : tonight.entries) {
    cases.insert(entry.case_id);
    devices.insert(key_of(entry.driver, entry.device));
  }
  for (const Result& result : store.results(*last)) {
    if (!cases.contains(result.case_id) && devices.contains(key_of(*result.target)))
      gone.cases.push_back(series_of(result));
  }
  return gone;
}

}  // namespace clbench::analysis
