#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "results/store/connection.hpp"
#include "results/store/unmet_requests.hpp"
#include "support/error.hpp"

namespace clbench::store {
namespace {

std::optional<RunId> run_holding(Database& database, const std::string& part_key) {
  const auto id = database.find("SELECT run_id FROM part WHERE key = ?", part_key);
  return id ? std::optional(RunId{*id}) : std::nullopt;
}

bool has_every_shard(Database& database, RunId run, int shard_count) {
  return database.find("SELECT count(*) FROM part WHERE run_id = ?", run) == shard_count;
}

/// Copies the runs of one file into the database.
class FileMerger {
 public:
  FileMerger(Database& database, const std::filesystem::path& file, const std::vector<Run>& runs,
             SecondTry second_try)
      : database_(database), file_(file), second_try_(second_try) {
    for (const Run& run : runs) {
      for (const RunPart& part : run.parts) {
        if (const auto id = run_holding(database_, part.key)) own_runs_.insert(*id);
      }
    }
  }

  /// Returns the run that now holds the parts.
  RunId merge_parts(const std::vector<Run>& parts) {
    std::optional<RunId> run = home_of(parts);
    for (const Run& part : parts) {
      const auto holder = run_holding(database_, part.key);
      if (holder && holder == run) {
        take_later_end(part);
      } else if (!holder && run && is_second_try(part, *run)) {
        take_second_try(part, *run);
      } else if (holder || (run && has_shard(database_, *run, part.shard.index))) {
        refuse(part);
      } else {
        run = write_part(database_, part, run);
      }
    }
    const RunId id = run.value_or(RunId{});
    if (parts.front().excluded) database_.execute("UPDATE run SET excluded = 1 WHERE id = ?", id);
    own_runs_.insert(id);
    return id;
  }

 private:
  /// The run that the parts belong to; empty if they make a new one.
  std::optional<RunId> home_of(const std::vector<Run>& parts) {
    for (const Run& part : parts) {
      if (const auto holder = run_holding(database_, part.key)) return holder;
    }
    const int count = parts.front().shard.count;
    std::optional<RunId> clashing;
    for (const RunId run : runs_like(database_, parts.front())) {
      if (own_runs_.contains(run)) continue;
      // Two whole runs may share a label, as runs without shards do.
      if (std::ssize(parts) == count && has_every_shard(database_, run, count)) continue;
      const auto taken = [&](const Run& part) {
        return has_shard(database_, run, part.shard.index);
      };
      if (std::ranges::none_of(parts, taken)) return run;
      clashing = run;
    }
    return clashing;
  }

  /// One copy of a part may have been resumed and finished since the other was made.
  void take_later_end(const Run& part) {
    database_.execute(
        "UPDATE part SET finished = ?1, conditions = ?2"
        " WHERE key = ?3 AND ?1 > coalesce(finished, 0)",
        part.finished, encoded(part.conditions), part.key);
  }

  /// A finished shard with a namesake half a day later is more likely a label that was used again.
  bool is_second_try(const Run& part, RunId run) {
    const auto half_day = std::chrono::microseconds(std::chrono::hours(12)).count();
    return second_try_ == SecondTry::join &&
           database_.find(
               "SELECT 1 FROM part WHERE run_id = ? AND shard_index = ? AND (finished IS NULL"
               " OR unusable_drivers <> '{}' OR abs(started - ?) < ?)",
               run, part.shard.index, part.started, half_day);
  }

  /// The shard takes the description of its later try, and the run keeps its start time.
  void take_second_try(const Run& part, RunId run) {
    if (database_.find("SELECT 1 FROM part WHERE run_id = ? AND shard_index = ? AND started > ?",
                       run, part.shard.index, part.started))
      return;
    Run in_its_place = part;
    in_its_place.started = Moment(
        Moment::duration(database_
                             .find("SELECT started FROM part WHERE run_id = ? AND shard_index = ?",
                                   run, part.shard.index)
                             .value_or(0)));
    database_.execute(
        "DELETE FROM request WHERE part_key = (SELECT key FROM part WHERE run_id = ? AND "
        "shard_index = ?)",
        run, part.shard.index);
    database_.execute("DELETE FROM part WHERE run_id = ? AND shard_index = ?", run,
                      part.shard.index);
    write_part(database_, in_its_place, run);
    drop_unmet_rows(database_, run, part);
  }

  [[noreturn]] void refuse(const Run& part) const {
    throw InputError(fmt::format(
        "{}: its shard {}/{} of the run labelled '{}' differs from the shard {}/{} already in {} "
        "or in another of the files. Nothing was merged. Leave one out, and give each sharded run "
        "a --label of its own",
        file_.string(), part.shard.index, part.shard.count, part.label, part.shard.index,
        part.shard.count, database_.path().string()));
  }

  Database& database_;
  const std::filesystem::path& file_;
  SecondTry second_try_;
  std::set<RunId> own_runs_;  ///< the file keeps these apart, so they stay apart
};

std::int64_t run_count(Database& database) {
  return database.find("SELECT count(*) FROM run").value_or(0);
}

}  // namespace

MergeCounts Store::merge(const std::vector<std::filesystem::path>& files, SecondTry second_try) {
  // Oldest first, so that run ids do not depend on the order of the arguments either.
  std::map<std::pair<Moment, std::string>, std::vector<std::filesystem::path>> by_first_run;
  for (const auto& file : files) {
    const std::vector<Run> held = open_to_read(file).runs();
    if (!held.empty()) by_first_run[{held.front().started, held.front().key}].push_back(file);
  }

  Database& database = connection_->database;
  WriteTransaction transaction(database);
  const std::int64_t runs_before = run_count(database);
  MergeCounts counts;
  for (const auto& entry : by_first_run) {
    for (const auto& file : entry.second) {
      const Store source = open_to_read(file);
      const std::vector<Run> held = source.runs();
      merge_workarounds(database, source.connection_->database);
      FileMerger merger(database, file, held, second_try);
      for (const Run& from : held) {
        const RunId to = merger.merge_parts(read_parts(*source.connection_, from.id));
        counts.results +=
            write_results(database, to, source.listed_results(from.id, Depth::evidence));
      }
    }
  }
  counts.runs = static_cast<std::size_t>(run_count(database) - runs_before);
  transaction.commit();
  return counts;
}

}  // namespace clbench::store
