#include "results/store/unmet_requests.hpp"

#include <memory>
#include <string>
#include <utility>

namespace clbench::store {
namespace {

bool falls_to(const Run& shard, const std::string& case_id) {
  return shard_of(case_id, shard.shard.count) == shard.shard.index;
}

/// Release 1.0.0 kept the reason only in the rows.
std::string reason_in_rows(Database& database, RunId run, const std::string& driver) {
  Query row = database.query(
      "SELECT detail FROM result JOIN series ON series.id = series_id"
      " WHERE run_id = ? AND driver = ? AND device_type = ''",
      run, driver);
  return row.next() ? row.text(0) : "the reason was not stored";
}

}  // namespace

std::vector<Request> stored_requests(const Run& run) {
  std::vector<Request> requests = run.requests;
  for (const UnmetRequest& unmet : run.unmet_requests)
    requests.push_back({unmet.driver, {}, unmet.cases});
  return requests;
}

Run with_unmet_requests_apart(Database& database, Run run) {
  for (Request& request : std::exchange(run.requests, {})) {
    if (!is_unmet(key_of(request))) {
      run.requests.push_back(std::move(request));
      continue;
    }
    if (!run.unusable_drivers.contains(request.driver))
      run.unusable_drivers[request.driver] = reason_in_rows(database, run.id, request.driver);
    run.unmet_requests.push_back({request.driver, std::move(request.cases)});
  }
  return run;
}

void write_unmet_rows(Database& database, RunId run, const Run& shard) {
  std::vector<Result> rows;
  for (const UnmetRequest& unmet : shard.unmet_requests) {
    const auto target = std::make_shared<Target>(Target{{.name = unmet.driver}, {}, shard.host});
    for (const std::string& id : unmet.cases) {
      if (!falls_to(shard, id)) continue;
      rows.push_back({.case_id = id,
                      .target = target,
                      .status = Status::not_run,
                      .detail = shard.unusable_drivers.at(unmet.driver)});
    }
  }
  write_results(database, run, rows);
}

void drop_unmet_rows(Database& database, RunId run, const Run& shard) {
  for (const Request& request : shard.requests) {
    if (is_unmet(key_of(request))) continue;
    for (const std::string& id : request.cases) {
      if (!falls_to(shard, id)) continue;
      database.execute("DELETE FROM result WHERE run_id = ? AND series_id = ?", run,
                       find_series(database, {id, {.driver = request.driver}}));
    }
  }
}

}  // namespace clbench::store
