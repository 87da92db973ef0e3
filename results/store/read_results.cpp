#include <algorithm>
#include <tuple>

#include "results/names.hpp"
#include "results/store/connection.hpp"
#include "results/store/samples.hpp"
#include "results/store/unmet_requests.hpp"

namespace clbench::store {
namespace {

Failure read_failure(Store::Connection& connection, std::int64_t id) {
  Database& database = connection.database;
  Query row = database.query(
      "SELECT facts_id, threads_id, build_log_id, output_id, kernel_log_id FROM failure"
      " WHERE id = ?",
      id);
  if (!row.next()) database.fail("the database is damaged: a failure is missing");
  Failure failure = *connection.failure_facts.get(database, row.integer(0));
  failure.threads = *connection.stacks.get(database, row.integer(1));
  failure.build_log = get_bytes(database, row.integer(2));
  failure.output = get_bytes(database, row.integer(3));
  failure.kernel_log = get_bytes(database, row.integer(4));
  return failure;
}

std::vector<std::int64_t> failure_ids(Database& database, std::int64_t result_id) {
  std::vector<std::int64_t> ids;
  Query row = database.query(
      "SELECT failure_id FROM failed_attempt WHERE result_id = ? ORDER BY position", result_id);
  while (row.next()) ids.push_back(row.integer(0));
  return ids;
}

std::vector<Picture> read_pictures(Database& database, std::int64_t result_id) {
  std::vector<Picture> pictures;
  Query row = database.query(
      "SELECT name, png_id FROM picture WHERE result_id = ? ORDER BY position", result_id);
  while (row.next()) {
    pictures.push_back({row.text(0), bytes_of_each(get_bytes(database, row.integer(1)))});
  }
  return pictures;
}

std::vector<KeptFile> read_files(Database& database, std::int64_t result_id) {
  std::vector<KeptFile> files;
  Query row =
      database.query("SELECT name, content_id FROM kept_file WHERE result_id = ?", result_id);
  while (row.next()) files.push_back({row.text(0), get_bytes(database, row.integer(1))});
  return files;
}

PackedPlan read_plan(Database& database, std::int64_t result_id, ContentId json) {
  PackedPlan plan{get_bytes(database, json)};
  Query row =
      database.query("SELECT digest, content_id FROM plan_blob WHERE result_id = ?", result_id);
  while (row.next()) plan.blobs[row.text(0)] = get_bytes(database, row.integer(1));
  return plan;
}

/// The start of every query that result_in reads.
constexpr std::string_view select_results =
    "SELECT result.id, run_id, result.started, result.key, case_id, target_id, status, phase,"
    " detail, fingerprint, attempts, failed_attempts, plan_id, command_id, build_ns, transfer_ns,"
    " clock, pairing, bytes, flops, items, yardstick_ns, samples, timing_group, other_samples,"
    " parameters_id, peak_memory, batch_failure_id, batch_cases_id, batch_jobs, unreported"
    " FROM result CROSS JOIN series ON series.id = series_id ";

Result result_in(const Query& row, Store::Connection& connection, Depth depth) {
  Database& database = connection.database;
  Result result{.key = row.text(3),
                .case_id = row.text(4),
                .target = connection.targets.get(database, row.integer(5)),
                .status = named<Status>(row.text(6)),
                .phase = named<Phase>(row.text(7)),
                .detail = row.text(8),
                .fingerprint = row.text(9),
                .attempts = row.small_integer(10),
                .reported = row.is_null(30)};
  if (row.integer(11) > 0) {
    for (const std::int64_t id : failure_ids(database, row.integer(0))) {
      result.failures.push_back(read_failure(connection, id));
    }
  }
  if (!row.is_null(13)) result.command = get_bytes(database, row.integer(13));
  if (!row.is_null(14)) result.build_ns = row.real(14);
  if (!row.is_null(15)) result.transfer_ns = row.real(15);
  if (!row.is_null(16)) {
    result.timing = Timing{.rounds = unpacked_samples(row.text(22)),
                           .clock = named<Clock>(row.text(16)),
                           .pairing = named<Pairing>(row.text(17)),
                           .work = {row.real(18), row.real(19), row.real(20)},
                           .yardstick_ns = row.real(21),
                           .group = row.text(23),
                           .other_clock = unpacked_floats(row.text(24))};
  }
  if (!row.is_null(25)) result.parameters = *connection.texts.get(database, row.integer(25));
  if (!row.is_null(26)) result.peak_memory = row.integer(26);
  if (!row.is_null(27)) {
    result.batch_failure = {read_failure(connection, row.integer(27)),
                            *connection.case_lists.get(database, row.integer(28)),
                            row.small_integer(29)};
  }
  if (depth == Depth::evidence) {
    if (!row.is_null(12)) result.plan = read_plan(database, row.integer(0), row.integer(12));
    result.pictures = read_pictures(database, row.integer(0));
    result.files = read_files(database, row.integer(0));
  }
  return result;
}

RunResult run_result_in(const Query& row, Store::Connection& connection, Depth depth) {
  return {RunId{row.integer(1)}, row.moment(2), result_in(row, connection, depth)};
}

template <class... Values>
std::vector<RunResult> read_rows(Store::Connection& connection, Depth depth,
                                 std::string_view clauses, const Values&... values) {
  std::vector<RunResult> rows;
  Query row = connection.database.query(std::string(select_results).append(clauses), values...);
  while (row.next()) rows.push_back(run_result_in(row, connection, depth));
  return rows;
}

/// Numbers names in the order in which it first hears them. Any other comes after them all.
class Ranking {
 public:
  void add(const std::string& name) { ranks_.try_emplace(name, ranks_.size()); }
  std::size_t of(const std::string& name) const {
    const auto found = ranks_.find(name);
    return found == ranks_.end() ? ranks_.size() : found->second;
  }

 private:
  std::map<std::string, std::size_t> ranks_;
};

}  // namespace

std::optional<std::int64_t> find_series(Database& database, const Series& series) {
  return database.find(
      "SELECT id FROM series WHERE (case_id, driver, device_type, device_index) = (?, ?, ?, ?)",
      series.case_id, series.device.driver, series.device.type, series.device.index);
}

std::vector<Result> Store::results(RunId run, Depth depth) const {
  std::vector<Result> all = listed_results(run, depth);
  std::erase_if(all, is_of_unmet_request);
  return all;
}

std::vector<Result> Store::listed_results(RunId run, Depth depth) const {
  Ranking cases;
  Ranking drivers;
  for (const Run& part : read_parts(*connection_, run)) {
    for (const Request& request : part.requests) {
      drivers.add(request.driver);
      for (const std::string& id : request.cases) cases.add(id);
    }
  }
  std::vector<RunResult> rows = read_rows(*connection_, depth, "WHERE run_id = ?", run);
  std::map<std::tuple<std::size_t, std::string_view, std::size_t, Series>, Result*> in_order;
  for (RunResult& row : rows) {
    Result& result = row.result;
    in_order[{cases.of(result.case_id), result.case_id, drivers.of(result.target->driver.name),
              series_of(result)}] = &result;
  }
  std::vector<Result> sorted;
  sorted.reserve(rows.size());
  for (const auto& entry : in_order) sorted.push_back(std::move(*entry.second));
  return sorted;
}

std::optional<Result> Store::result(RunId run, const Series& series, Depth depth) const {
  auto rows = read_rows(*connection_, depth, "WHERE run_id = ? AND series_id = ?", run,
                        find_series(connection_->database, series));
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front().result));
}

std::map<Status, std::size_t> Store::status_counts(RunId run) const {
  std::map<Status, std::size_t> counts;
  Query row = connection_->database.query(
      "SELECT status, count(*) FROM result WHERE run_id = ? GROUP BY status", run);
  while (row.next()) counts[named<Status>(row.text(0))] = static_cast<std::size_t>(row.integer(1));
  return counts;
}

std::vector<Series> Store::all_series() const {
  std::vector<Series> all = listed_series();
  std::erase_if(all, [](const Series& series) { return is_unmet(series.device); });
  return all;
}

std::vector<Series> Store::listed_series() const {
  std::vector<Series> all;
  Query row = connection_->database.query(
      "SELECT case_id, driver, device_type, device_index FROM series"
      " ORDER BY case_id, driver, device_index, device_type");
  while (row.next()) all.push_back({row.text(0), {row.text(1), row.small_integer(3), row.text(2)}});
  return all;
}

void Store::visit_newest_first(const Series& series, const Window& window,
                               const std::function<void(RunResult)>& visit) const {
  Database& database = connection_->database;
  Query row =
      database.query(std::string(select_results) +
                         "WHERE series_id = ? AND result.started <= ?"
                         " AND (result.started < ? OR (run_id < ? AND unreported IS NULL))"
                         " AND (? OR NOT (SELECT excluded FROM run WHERE run.id = run_id))"
                         " ORDER BY result.started DESC, run_id DESC LIMIT ?",
                     find_series(database, series),
                     std::min(connection_->horizon,
                              window.reported_before == RunId{} ? window.before : Moment::max()),
                     window.before, window.reported_before, static_cast<int>(window.with_excluded),
                     static_cast<std::int64_t>(window.count));
  while (row.next()) visit(run_result_in(row, *connection_, Depth::summary));
}

std::vector<RunResult> Store::series_results(const Series& series, const Window& window) const {
  return series_digests(series, window, [](RunResult row) { return row; });
}

std::vector<RunResult> Store::newest_results(const std::string& driver) const {
  std::vector<RunResult> newest;
  for (const Series& series : all_series()) {
    if (series.device.driver != driver) continue;
    for (RunResult& row : series_results(series, {.count = 1})) newest.push_back(std::move(row));
  }
  return newest;
}

std::vector<RunResult> Store::results_of_version(const std::string& driver,
                                                 const std::string& version) const {
  auto rows = read_rows(
      *connection_, Depth::summary,
      "WHERE run_id IN (SELECT run_id FROM target CROSS JOIN target_run ON target_id = target.id"
      "   JOIN run ON run.id = run_id WHERE driver = ?1 AND driver_version = ?2 AND NOT excluded)"
      " AND series_id IN (SELECT id FROM series WHERE driver = ?1)"
      " AND target_id IN (SELECT id FROM target WHERE driver_version = ?2) AND device_type <> ''",
      driver, version);
  std::ranges::stable_sort(rows, {}, &RunResult::started);
  return rows;
}

bool Store::ran_since(const Series& series, Moment moment) const {
  Database& database = connection_->database;
  return database
      .find(
          "SELECT 1 FROM result WHERE series_id = ?1 AND started > ?2 AND started <= ?3"
          " AND status NOT IN ('skip', 'not_run', 'error')"
          " AND (status NOT IN ('unchecked', 'differs') OR NOT EXISTS (SELECT 1 FROM result"
          "   WHERE series_id = ?1 AND started = ?2 AND status = 'wrong'))"
          " AND NOT (SELECT excluded FROM run WHERE run.id = run_id)",
          find_series(database, series), moment, connection_->horizon)
      .has_value();
}

std::vector<RunId> Store::runs_that_ran(const Series& series) const {
  Database& database = connection_->database;
  std::vector<RunId> runs;
  Query row = database.query(
      "SELECT run_id FROM result WHERE series_id = ? AND started <= ?"
      " AND status NOT IN ('skip', 'not_run', 'error', 'unchecked', 'differs') ORDER BY started",
      find_series(database, series), connection_->horizon);
  while (row.next()) runs.push_back(RunId{row.integer(0)});
  return runs;
}

bool Store::was_reported(RunId run) const {
  return connection_->database
      .find("SELECT 1 FROM result WHERE run_id = ? AND unreported IS NULL", run)
      .has_value();
}

std::vector<TargetTally> Store::tallies(const std::string& case_id) const {
  Database& database = connection_->database;
  std::vector<TargetTally> all;
  Query row = database.query(
      "SELECT target_id, count(*), status FROM series CROSS JOIN result ON series_id = series.id"
      " WHERE case_id = ? AND started <= ? AND status NOT IN ('skip', 'not_run', 'error')"
      " GROUP BY target_id, status ORDER BY min(started)",
      case_id, connection_->horizon);
  while (row.next()) {
    all.push_back({connection_->targets.get(database, row.integer(0)), named<Status>(row.text(2)),
                   static_cast<std::size_t>(row.integer(1))});
  }
  return all;
}

std::vector<FailedResult> Store::failed_results() const {
  Database& database = connection_->database;
  std::map<std::int64_t, std::shared_ptr<const Series>> series_by_id;
  std::vector<FailedResult> failed;
  Query row = database.query(
      "SELECT result.id, run_id, started, target_id, attempts, series_id, case_id"
      " FROM result INDEXED BY result_failed CROSS JOIN series ON series.id = series_id"
      " WHERE failed_attempts > 0 AND started <= ? ORDER BY started, run_id",
      connection_->horizon);
  while (row.next()) {
    auto target = connection_->targets.get(database, row.integer(3));
    auto& series = series_by_id[row.integer(5)];
    if (!series)
      series = std::make_shared<Series>(series_of({.case_id = row.text(6), .target = target}));
    failed.push_back({RunId{row.integer(1)}, row.moment(2), series, std::move(target),
                      row.small_integer(4), failure_ids(database, row.integer(0))});
  }
  return failed;
}

FailureOutline Store::failure_outline(std::int64_t number) const {
  Query row = connection_->database.query(
      "SELECT facts_id, threads_id, build_log_id, data FROM failure"
      " JOIN content ON content.id = output_id WHERE failure.id = ?",
      number);
  if (!row.next()) connection_->database.fail("the database is damaged: a failure is missing");
  return {{row.integer(0), row.integer(1), row.integer(2)}, row.text(3)};
}

Failure Store::failure(std::int64_t number) const { return read_failure(*connection_, number); }

}  // namespace clbench::store
