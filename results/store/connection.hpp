#pragma once

// What the source files of the store share. Nothing outside this folder includes it.

#include "results/store/content.hpp"
#include "results/store/store.hpp"

namespace clbench::store {

struct Store::Connection {
  Database database;
  RecordCache<Target> targets;
  RecordCache<Host> hosts;
  RecordCache<std::string> texts;
  RecordCache<std::vector<std::string>> case_lists;
  RecordCache<Failure> failure_facts;
  RecordCache<std::vector<ThreadStack>> stacks;
  Moment horizon = Moment::max();  ///< see Store::ignore_runs_after
};

/// Each part of a run as it was begun and finished, earliest first, with its requests as
/// stored_requests gives them. Throws if there is no such run.
std::vector<Run> read_parts(Store::Connection& connection, RunId run);

/// The parts joined into one run, with its requests as stored_requests gives them.
Run read_run(Store::Connection& connection, RunId run);

/// The runs that a shard could belong to, newest first. None for a run that is not sharded.
std::vector<RunId> runs_like(Database& database, const Run& shard);
bool has_shard(Database& database, RunId run, int index);

// These need a WriteTransaction.

/// Stores a part in `run`, or else in a new run.
RunId write_part(Database& database, const Run& part, std::optional<RunId> run);

void merge_workarounds(Database& into, Database& from);

/// Returns how many were stored, as new or in place of another.
std::size_t write_results(Database& database, RunId run, const std::vector<Result>& results);

std::optional<std::int64_t> find_series(Database& database, const Series& series);

}  // namespace clbench::store
