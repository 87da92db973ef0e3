#include <fmt/format.h>

#include <algorithm>

#include "results/store/connection.hpp"
#include "results/store/unmet_requests.hpp"
#include "support/text.hpp"

namespace clbench::store {
namespace {

std::vector<Run> parts_without_requests(Store::Connection& connection, RunId id) {
  Database& database = connection.database;
  Query row = database.query(
      "SELECT part.key, label, part.started, finished, host_id, clbench_version, selection,"
      " shard_index, shard_count, conditions, excluded, coalesce(options, '{}'),"
      " coalesce(unusable_drivers, '{}'), coalesce(baselines, '{}')"
      " FROM run JOIN part ON run_id = run.id"
      " WHERE run.id = ? ORDER BY part.started, part.key",
      id);
  std::vector<Run> parts;
  while (row.next()) {
    parts.push_back({.id = id,
                     .key = row.text(0),
                     .label = row.text(1),
                     .started = row.moment(2),
                     .finished = row.is_null(3) ? std::nullopt : std::optional(row.moment(3)),
                     .host = *connection.hosts.get(database, row.integer(4)),
                     .clbench_version = row.text(5),
                     .selection = row.text(6),
                     .shard = {row.small_integer(7), row.small_integer(8)},
                     .conditions = decoded<Properties>(database, row.text(9)),
                     .excluded = row.integer(10) != 0,
                     .options = decoded<Properties>(database, row.text(11)),
                     .unusable_drivers = decoded<Properties>(database, row.text(12)),
                     .baselines = decoded<Properties>(database, row.text(13))});
  }
  if (parts.empty()) database.fail(fmt::format("there is no run {}", id));
  return parts;
}

/// Hosts may have different devices, so each shard answers for its own cases, and the earliest
/// for those of the shards that are missing. A driver that one host lacks is missing too.
std::vector<Request> joined_requests(const std::vector<Run>& parts) {
  const auto answering_for = [&](const std::string& case_id) {
    const Shard shard{shard_of(case_id, parts.front().shard.count), parts.front().shard.count};
    const auto owner = std::ranges::find(parts, shard, &Run::shard);
    return owner == parts.end() ? &parts.front() : &*owner;
  };
  std::vector<Request> joined;
  for (const Run& part : parts) {
    for (const Request& request : part.requests) {
      auto same = std::ranges::find_if(
          joined, [&](const Request& other) { return key_of(other) == key_of(request); });
      if (same == joined.end()) same = joined.insert(same, {request.driver, request.device, {}});
      for (const std::string& id : request.cases) {
        const Run* owner = answering_for(id);
        const bool unanswered =
            std::ranges::count(owner->requests, request.driver, &Request::driver) == 0;
        if (owner == &part || (unanswered && std::ranges::count(same->cases, id) == 0))
          same->cases.push_back(id);
      }
    }
  }
  return joined;
}

Run joined_run(const std::vector<Run>& parts) {
  Run run = parts.front();
  if (parts.size() > 1) run.requests = joined_requests(parts);
  for (const Run& part : parts) {
    run.parts.push_back(
        {part.key, part.shard.index, part.started, part.finished, part.host, part.conditions});
    run.unusable_drivers.insert(part.unusable_drivers.begin(), part.unusable_drivers.end());
    run.finished =
        run.finished && part.finished ? std::max(run.finished, part.finished) : std::nullopt;
  }
  if (!missing_shards(run).empty()) run.finished.reset();
  return run;
}

}  // namespace

std::vector<Run> read_parts(Store::Connection& connection, RunId run) {
  Database& database = connection.database;
  std::vector<Run> parts = parts_without_requests(connection, run);
  for (Run& part : parts) {
    Query row = database.query(
        "SELECT driver, device_id, cases_id FROM request WHERE part_key = ? ORDER BY position",
        part.key);
    while (row.next()) {
      part.requests.push_back({row.text(0), get_record<Device>(database, row.integer(1)),
                               *connection.case_lists.get(database, row.integer(2))});
    }
  }
  return parts;
}

std::vector<Run> Store::runs() const {
  std::vector<Run> all;
  Query row = connection_->database.query(
      "SELECT id FROM run WHERE started <= ? ORDER BY started, key", connection_->horizon);
  while (row.next()) {
    all.push_back(joined_run(parts_without_requests(*connection_, RunId{row.integer(0)})));
  }
  return all;
}

Run read_run(Store::Connection& connection, RunId run) {
  return joined_run(read_parts(connection, run));
}

Run Store::run(RunId id) const {
  return with_unmet_requests_apart(connection_->database, read_run(*connection_, id));
}

Run Store::find_run(const std::string& id_or_label) const {
  Database& database = connection_->database;
  const auto newest = database.find("SELECT id FROM run ORDER BY started DESC, key DESC");
  if (!newest) database.fail("it holds no runs yet; `bench run` makes one");
  if (id_or_label.empty()) return run(RunId{*newest});

  auto id =
      database.find("SELECT id FROM run WHERE id = ?1 AND CAST(id AS TEXT) = ?1", id_or_label);
  if (!id) {
    id = database.find("SELECT id FROM run WHERE label = ? ORDER BY started DESC, key DESC",
                       id_or_label);
  }
  if (id) return run(RunId{*id});

  std::vector<std::string> labels;
  Query row = database.query("SELECT DISTINCT label FROM run WHERE label <> ''");
  while (row.next()) labels.push_back(row.text(0));
  database.fail(fmt::format("no run has the id or label '{}' (`bench runs` lists them){}",
                            id_or_label, did_you_mean(id_or_label, labels)));
}

std::optional<Run> Store::run_to_resume(const Run& like) const {
  const auto id = connection_->database.find(
      "SELECT run.id FROM run JOIN part ON run_id = run.id WHERE label = ? AND selection = ?"
      " AND shard_count = ? AND shard_index = ? ORDER BY part.started DESC",
      like.label, like.selection, like.shard.count, like.shard.index);
  if (!id) return std::nullopt;
  const std::vector<Run> parts = read_parts(*connection_, RunId{*id});
  return with_unmet_requests_apart(connection_->database,
                                   *std::ranges::find(parts, like.shard, &Run::shard));
}

std::vector<RunId> Store::runs_of(const std::string& driver) const {
  std::vector<RunId> ids;
  Query row = connection_->database.query(
      "SELECT id FROM run WHERE id IN (SELECT run_id FROM target CROSS JOIN target_run"
      " ON target_id = target.id WHERE driver = ?) ORDER BY started, key",
      driver);
  while (row.next()) ids.push_back(RunId{row.integer(0)});
  return ids;
}

std::vector<DriverBuild> Store::driver_builds() const {
  std::vector<DriverBuild> builds;
  Query row = connection_->database.query(
      "SELECT target.id FROM target JOIN target_run ON target_id = target.id"
      " JOIN run ON run.id = run_id GROUP BY target.id ORDER BY driver, min(started)");
  while (row.next()) {
    const auto target = connection_->targets.get(connection_->database, row.integer(0));
    if (std::ranges::count(builds, target->driver) == 0) builds.push_back(target->driver);
  }
  return builds;
}

}  // namespace clbench::store
