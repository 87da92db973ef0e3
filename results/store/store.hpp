#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "results/result.hpp"
#include "results/run.hpp"
#include "results/series.hpp"
#include "results/workaround.hpp"

namespace clbench::store {

/// How much of each result to read.
enum class Depth {
  summary,   ///< everything but plans, pictures and kept files
  evidence,  ///< everything
};

/// A result with the run that holds it.
struct RunResult {
  RunId run{};
  Moment started;  ///< the run's
  Result result;
};

/// Which of a series' results to read: the newest `count` from runs that started before `before`.
struct Window {
  std::size_t count = std::numeric_limits<int>::max();
  Moment before = Moment::max();
  bool with_excluded = false;
  /// Also reads what a gate had judged before this run was stored, whatever the clocks said.
  RunId reported_before{};
};

/// A result that has failures, less what a pass over all of them has no use for.
struct FailedResult {
  RunId run{};
  Moment started;  ///< the run's
  std::shared_ptr<const Series> series;
  std::shared_ptr<const Target> target;
  int attempts = 0;
  /// The store keeps equal failures once; failure() reads one by this number.
  std::vector<std::int64_t> failures;
};

/// What tells failures apart, which is far quicker to read than a whole failure.
struct FailureOutline {
  std::array<std::int64_t, 3> likeness{};  ///< equal if all is equal but the output and kernel log
  std::string output;
};

struct UnreportedPart {
  std::string case_id;
  std::shared_ptr<const Result> program;
};

struct TargetTally {
  std::shared_ptr<const Target> target;
  Status status = Status::pass;
  std::size_t results = 0;
};

enum class SecondTry {
  refuse,
  join,  ///< it was run again: the results of both are weighed as add_results does
};

struct MergeCounts {
  std::size_t runs = 0;     ///< that the database did not have
  std::size_t results = 0;  ///< likewise
};

/// Whether a row of Store::listed_results stands for a case of an unmet request.
inline bool is_of_unmet_request(const Result& row) { return row.target->device.type.empty(); }

/// One clbench database. Every method throws InputError, naming the file, when it cannot do its
/// job. Any number of processes may use one file at once; one Store belongs to one thread.
class Store {
 public:
  /// Creates the database if there is none, and migrates an older one.
  static Store open_to_write(const std::filesystem::path& path);
  /// Creates and changes nothing. It goes on seeing the database as it was when first read.
  static Store open_to_read(const std::filesystem::path& path);

  Store(Store&&) noexcept;
  ~Store();

  /// A shard joins the newest run of its label, count and selection, if that lacks its index.
  RunId begin_run(const Run& run);
  /// One transaction: when it returns, the results outlive a SIGKILL, all or none. Of two results
  /// for one series, the first in this order is kept: a driver's failure, `differs`, a pass,
  /// `unchecked`, `error`, `not_run`.
  void add_results(RunId run, const std::vector<Result>& results);
  void finish_run(RunId run, Shard shard, Moment finished, const Properties& conditions);
  /// Stores a resumed shard's new requests, in place of the unmet ones of drivers that now load.
  void replace_requests(const Run& shard);

  /// Notes that a gate has judged these results of the run, which are named by their keys.
  void set_reported(RunId run, const std::set<std::string>& keys);
  /// What a search on one version of a driver found. It replaces what an earlier one did.
  void set_workarounds(const std::string& signature, const DriverBuild& driver,
                       const std::vector<Workaround>& found);
  /// The workarounds that were stored; empty if there has been no such search.
  std::optional<std::vector<Workaround>> workarounds(const std::string& signature,
                                                     const DriverBuild& driver) const;

  /// Leaves a run out of history, or puts it back.
  void set_excluded(RunId run, bool excluded);
  /// Adds what the files hold and this lacks, in one transaction. Shards of one label, count and
  /// selection become one run; `second_try` says what becomes of two different shards with one
  /// index.
  MergeCounts merge(const std::vector<std::filesystem::path>& files,
                    SecondTry second_try = SecondTry::refuse);

  /// From now on, runs() and the queries of series and failures know of no run that started later.
  void ignore_runs_after(Moment started);
  bool was_reported(RunId run) const;

  /// Oldest first, by start time, without their requests.
  std::vector<Run> runs() const;
  /// The run with this id, or else the newest with this label. "" means the newest of all.
  Run find_run(const std::string& id_or_label) const;
  Run run(RunId id) const;

  /// The tests and benchmarks that the run lacks because their program failed: those that the
  /// program has reported, on any driver, from its last pass on that device up to this run.
  std::vector<UnreportedPart> unreported_parts(RunId run) const;
  /// What `--resume` continues: the newest shard with the label, selection and shard of `like`,
  /// finished or not, as it was given to begin_run and finish_run.
  std::optional<Run> run_to_resume(const Run& like) const;

  /// In the order of the run's requests: by case, then by driver and device.
  std::vector<Result> results(RunId run, Depth depth = Depth::summary) const;
  /// The rows that the `results` view and `bench show` list: the results, and a `not_run` row with
  /// no device for each case of an unmet request.
  std::vector<Result> listed_results(RunId run, Depth depth = Depth::summary) const;
  std::optional<Result> result(RunId run, const Series& series, Depth depth) const;
  /// How many of the run's listed results have each status.
  std::map<Status, std::size_t> status_counts(RunId run) const;

  /// Every build that has a result, by name and then by its first run.
  std::vector<DriverBuild> driver_builds() const;
  /// The runs with a result of the driver, oldest first, excluded ones too.
  std::vector<RunId> runs_of(const std::string& driver) const;
  /// Every series, in order.
  std::vector<Series> all_series() const;
  /// The series of every listed result, in order.
  std::vector<Series> listed_series() const;

  // These leave out excluded runs unless a Window asks for them, and read at Depth::summary.

  /// The newest result of each of the driver's series.
  std::vector<RunResult> newest_results(const std::string& driver) const;
  /// Every result of the driver whose DriverBuild::version is `version`, oldest run first.
  std::vector<RunResult> results_of_version(const std::string& driver,
                                            const std::string& version) const;
  /// Oldest first. The cost depends on the window, not on the size of the database.
  std::vector<RunResult> series_results(const Series& series, const Window& window = {}) const;
  /// The same, but only `digest(row)` is kept of each. Years of whole rows outgrow a CPU's cache.
  template <class Digest>
  auto series_digests(const Series& series, const Window& window, Digest digest) const {
    std::vector<std::invoke_result_t<Digest, RunResult>> digests;
    visit_newest_first(series, window,
                       [&](RunResult row) { digests.push_back(digest(std::move(row))); });
    std::ranges::reverse(digests);
    return digests;
  }
  /// Whether the series' case has really run, passing or not, in a run that started after `moment`.
  /// If it was `wrong` at that moment, only a run that checked its values counts.
  bool ran_since(const Series& series, Moment moment) const;

  /// The runs in which the case passed or a driver failed it, oldest first.
  std::vector<RunId> runs_that_ran(const Series& series) const;
  /// How often each target has really run the case, for each status. Excluded runs count.
  std::vector<TargetTally> tallies(const std::string& case_id) const;
  /// Every result with a failed attempt, oldest run first, excluded ones too.
  std::vector<FailedResult> failed_results() const;
  Failure failure(std::int64_t number) const;
  FailureOutline failure_outline(std::int64_t number) const;

  /// What the source files of the store share.
  struct Connection;

 private:
  explicit Store(std::unique_ptr<Connection> connection);
  void visit_newest_first(const Series& series, const Window& window,
                          const std::function<void(RunResult)>& visit) const;
  std::unique_ptr<Connection> connection_;
};

}  // namespace clbench::store
