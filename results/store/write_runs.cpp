#include <algorithm>

#include "results/store/connection.hpp"
#include "results/store/unmet_requests.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::store {
namespace {

void write_requests(Database& database, const std::string& part_key,
                    const std::vector<Request>& requests) {
  int position = 0;
  for (const Request& request : requests) {
    std::vector<std::string> cases = request.cases;
    for (std::string& id : cases) id = valid_utf8(id);  // as the results will spell it
    const ContentId device_id = put_record(database, request.device);
    const ContentId cases_id = put_record(database, cases);
    database.execute(
        "INSERT INTO request (part_key, position, driver, device_id, cases_id)"
        " VALUES (?, ?, ?, ?, ?)",
        part_key, position++, request.driver, device_id, cases_id);
  }
}

/// A run takes its key and start from its earliest part, whichever came first into the database.
void follow_earliest_part(Database& database, RunId run) {
  database.execute(
      "UPDATE run SET (key, started) ="
      " (SELECT key, started FROM part WHERE run_id = ?1 ORDER BY started, key) WHERE id = ?1",
      run);
  database.execute(
      "UPDATE result SET started = (SELECT started FROM run WHERE id = ?1)"
      " WHERE run_id = ?1 AND started > (SELECT started FROM run WHERE id = ?1)",
      run);
}

}  // namespace

std::vector<RunId> runs_like(Database& database, const Run& shard) {
  std::vector<RunId> runs;
  Query rows = database.query(
      "SELECT id FROM run WHERE label = ? AND selection = ? AND shard_count = ?"
      " AND shard_count > 1 ORDER BY started DESC, key DESC",
      shard.label, shard.selection, shard.shard.count);
  while (rows.next()) runs.push_back(RunId{rows.integer(0)});
  return runs;
}

bool has_shard(Database& database, RunId run, int index) {
  return database.find("SELECT 1 FROM part WHERE run_id = ? AND shard_index = ?", run, index)
      .has_value();
}

RunId write_part(Database& database, const Run& part, std::optional<RunId> run) {
  const std::string key = part.key.empty() ? unique_key() : part.key;
  const RunId id = run ? *run
                       : RunId{database.execute("INSERT INTO run (key, started, label, selection,"
                                                " shard_count, excluded) VALUES (?, ?, ?, ?, ?, ?)",
                                                key, part.started, part.label, part.selection,
                                                part.shard.count, static_cast<int>(part.excluded))};
  const ContentId host_id = put_record(database, part.host);
  database.execute(
      "INSERT INTO part (key, run_id, shard_index, started, finished, clbench_version, host_id,"
      " conditions, options, unusable_drivers, baselines) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      key, id, part.shard.index, part.started, part.finished, part.clbench_version, host_id,
      encoded(part.conditions), encoded(part.options), encoded(part.unusable_drivers),
      encoded(part.baselines));
  write_requests(database, key, stored_requests(part));
  follow_earliest_part(database, id);
  return id;
}

RunId Store::begin_run(const Run& run) {
  Database& database = connection_->database;
  WriteTransaction transaction(database);
  const std::vector<RunId> alike = runs_like(database, run);
  const bool joins = !alike.empty() && !has_shard(database, alike.front(), run.shard.index);
  const RunId id = write_part(database, run, joins ? std::optional(alike.front()) : std::nullopt);
  write_unmet_rows(database, id, run);
  transaction.commit();
  return id;
}

void Store::finish_run(RunId run, Shard shard, Moment finished, const Properties& conditions) {
  connection_->database.execute(
      "UPDATE part SET finished = ?, conditions = ? WHERE run_id = ? AND shard_index = ?", finished,
      encoded(conditions), run, shard.index);
}

void Store::replace_requests(const Run& shard) {
  Database& database = connection_->database;
  WriteTransaction transaction(database);
  database.execute("DELETE FROM request WHERE part_key = ?", shard.key);
  write_requests(database, shard.key, stored_requests(shard));
  database.execute("UPDATE part SET unusable_drivers = ? WHERE key = ?",
                   encoded(shard.unusable_drivers), shard.key);
  drop_unmet_rows(database, shard.id, shard);
  transaction.commit();
}

void Store::set_reported(RunId run, const std::set<std::string>& keys) {
  Database& database = connection_->database;
  WriteTransaction transaction(database);
  std::vector<std::int64_t> judged;
  for (Query row = database.query("SELECT result.id, key, device_type = '' FROM result"
                                  " JOIN series ON series.id = series_id WHERE run_id = ?",
                                  run);
       row.next();) {
    // The rows of unmet requests are judged with the run, and no caller knows their keys.
    if (keys.contains(row.text(1)) || row.integer(2) != 0) judged.push_back(row.integer(0));
  }
  for (const std::int64_t id : judged)
    database.execute("UPDATE result SET unreported = NULL WHERE id = ?", id);
  transaction.commit();
}

void Store::set_excluded(RunId run, bool excluded) {
  connection_->database.execute("UPDATE run SET excluded = ? WHERE id = ?",
                                static_cast<int>(excluded), run);
}

}  // namespace clbench::store
