#include <utility>

#include "results/names.hpp"
#include "results/store/connection.hpp"
#include "results/store/samples.hpp"
#include "support/hash.hpp"

namespace clbench::store {
namespace {

std::int64_t put_series(Database& database, const Series& series) {
  if (const auto known = find_series(database, series)) return *known;
  return database.execute(
      "INSERT INTO series (case_id, driver, device_type, device_index) VALUES (?, ?, ?, ?)",
      series.case_id, series.device.driver, series.device.type, series.device.index);
}

ContentId put_target(Database& database, RunId run, const Target& target) {
  const ContentId id = put_record(database, target);
  database.execute(
      "INSERT OR IGNORE INTO target (id, driver, driver_version, revision, device, hardware,"
      " host) VALUES (?, ?, ?, ?, ?, ?, ?)",
      id, target.driver.name, target.driver.version, target.driver.revision, target.device.name,
      target.device.hardware, target.host.name);
  database.execute("INSERT OR IGNORE INTO target_run (target_id, run_id) VALUES (?, ?)", id, run);
  return id;
}

std::int64_t put_failure(Database& database, Failure failure) {
  const ContentId threads = put_record(database, std::exchange(failure.threads, {}));
  const ContentId build_log = put_bytes(database, std::exchange(failure.build_log, {}));
  const ContentId output = put_bytes(database, std::exchange(failure.output, {}));
  const ContentId kernel_log = put_bytes(database, std::exchange(failure.kernel_log, {}));
  const ContentId facts = put_record(database, failure);
  const auto known = database.find(
      "SELECT id FROM failure"
      " WHERE (facts_id, threads_id, build_log_id, output_id, kernel_log_id) = (?, ?, ?, ?, ?)",
      facts, threads, build_log, output, kernel_log);
  if (known) return *known;
  return database.execute(
      "INSERT INTO failure (facts_id, threads_id, build_log_id, output_id, kernel_log_id)"
      " VALUES (?, ?, ?, ?, ?)",
      facts, threads, build_log, output, kernel_log);
}

std::optional<ContentId> put_unless_empty(Database& database, const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(put_bytes(database, text));
}

/// Of two results for one series in one run, the higher stays. The rest settles a tie, so that the
/// order of merging does not matter, and results that were timed together stay together.
std::tuple<int, std::string, std::string> precedence(Status status, std::string timing_group,
                                                     std::string key) {
  const int rank = status == Status::not_run     ? 0
                   : status == Status::error     ? 1
                   : status == Status::unchecked ? 2
                   : !is_failure(status)         ? 3
                   : status == Status::differs   ? 4
                                                 : 5;
  return {rank, std::move(timing_group), std::move(key)};
}

/// Removes the result that this one outranks, if any. False if the stored one stays.
bool remove_outranked(Database& database, RunId run, std::int64_t series, const Result& result) {
  {
    Query stored = database.query(
        "SELECT status, timing_group, key FROM result WHERE run_id = ? AND series_id = ?", run,
        series);
    if (!stored.next()) return true;
    const auto rival = precedence(named<Status>(stored.text(0)), stored.text(1), stored.text(2));
    if (rival >= precedence(result.status, result.timing ? result.timing->group : "", result.key))
      return false;
  }
  database.execute("DELETE FROM result WHERE run_id = ? AND series_id = ?", run, series);
  return true;
}

std::int64_t insert_result(Database& database, RunId run, std::int64_t series, ContentId target,
                           const Result& result) {
  const auto plan = put_unless_empty(database, result.plan.json);
  const auto parameters = put_unless_empty(database, result.parameters);
  const auto command = put_unless_empty(database, result.command);
  const auto if_timed = [&](auto value) {
    return result.timing ? std::optional(value) : std::nullopt;
  };
  const Timing timing = result.timing.value_or(Timing{});
  const std::string samples = packed_samples(timing.rounds);
  const bool both_clocks = !timing.other_clock.empty();
  return database.execute(
      "INSERT INTO result (run_id, started, series_id, target_id, key, status, phase, detail,"
      " fingerprint, attempts, failed_attempts, plan_id, command_id, build_ns, transfer_ns, clock,"
      " pairing, bytes, flops, items, yardstick_ns, median_ns, samples, parameters_id, peak_memory,"
      " timing_group, other_median_ns, other_samples, unreported)"
      " VALUES (?1, (SELECT started FROM run WHERE id = ?1),"
      " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?,"
      " nullif(?, 0))",
      run, series, target, result.key.empty() ? unique_key() : result.key, name_of(result.status),
      name_of(result.phase), result.detail, result.fingerprint, result.attempts,
      static_cast<int>(result.failures.size()), plan, command, result.build_ns, result.transfer_ns,
      if_timed(name_of(timing.clock)), if_timed(name_of(timing.pairing)),
      if_timed(timing.work.bytes), if_timed(timing.work.flops), if_timed(timing.work.items),
      if_timed(timing.yardstick_ns), median_ns(result), if_timed(Binary{samples}), parameters,
      result.peak_memory, timing.group, median_ns(std::vector<RoundSamples>{timing.other_clock}),
      both_clocks ? std::optional(Binary{chars_of(timing.other_clock)}) : std::nullopt,
      static_cast<int>(!result.reported));
}

void insert_evidence(Database& database, std::int64_t result_id, const Result& result) {
  int position = 0;
  for (const Failure& failure : result.failures) {
    database.execute(
        "INSERT INTO failed_attempt (result_id, position, failure_id) VALUES (?, ?, ?)", result_id,
        position++, put_failure(database, failure));
  }
  position = 0;
  for (const Picture& picture : result.pictures) {
    database.execute("INSERT INTO picture (result_id, position, name, png_id) VALUES (?, ?, ?, ?)",
                     result_id, position++, picture.name,
                     put_bytes(database, chars_of(picture.png)));
  }
  for (const auto& [digest, bytes] : result.plan.blobs) {
    database.execute("INSERT INTO plan_blob (result_id, digest, content_id) VALUES (?, ?, ?)",
                     result_id, digest, put_bytes(database, bytes));
  }
  for (const KeptFile& file : result.files) {
    database.execute(
        "INSERT OR REPLACE INTO kept_file (result_id, name, content_id) VALUES (?, ?, ?)",
        result_id, file.name, put_bytes(database, file.content));
  }
  if (const auto& batch = result.batch_failure) {
    database.execute(
        "UPDATE result SET batch_failure_id = ?, batch_cases_id = ?, batch_jobs = ? WHERE id = ?",
        put_failure(database, batch->failure), put_record(database, batch->after), batch->jobs,
        result_id);
  }
}

}  // namespace

std::size_t write_results(Database& database, RunId run, const std::vector<Result>& results) {
  std::size_t stored = 0;
  std::map<const Target*, ContentId> targets;
  for (const Result& result : results) {
    const std::int64_t series = put_series(database, series_of(result));
    if (!remove_outranked(database, run, series, result)) continue;
    const auto [target, is_new] = targets.try_emplace(result.target.get());
    if (is_new) target->second = put_target(database, run, *result.target);
    insert_evidence(database, insert_result(database, run, series, target->second, result), result);
    ++stored;
  }
  return stored;
}

void Store::add_results(RunId run, const std::vector<Result>& results) {
  WriteTransaction transaction(connection_->database);
  write_results(connection_->database, run, results);
  transaction.commit();
}

}  // namespace clbench::store
