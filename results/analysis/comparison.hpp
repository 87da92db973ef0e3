#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/policy.hpp"
#include "results/result.hpp"
#include "results/run.hpp"
#include "results/stats/verdict.hpp"

namespace clbench::analysis {

/// What became of a case from side A to side B, in the order in which reports list them.
enum class Change {
  broke,
  fails_differently,
  missing,
  differs,  ///< B's results differ from other drivers', and nothing shows which are right
  slower,
  unchecked,        ///< nothing checked B's values
  finding_differs,  ///< both pass, and their findings are not the same
  fixed,
  faster,
  checked,  ///< B passes, and nothing had checked A's values
  still_failing,
  added,
  incomparable,
  inconclusive,
  same,
};

/// Why a case got its Change.
enum class Reason {
  status,      ///< the statuses or signatures alone decide
  not_timed,   ///< a side has no times
  paired,      ///< timed side by side in one run
  history,     ///< separate runs, judged by the case's spread from run to run
  floor,       ///< separate runs with too little history, judged by an assumed spread
  few_rounds,  ///< too few rounds for an interval
  host_speed,  ///< the host's own speed changed enough to explain it
  host,        ///< incomparable, as are the next three
  device,
  fingerprint,
  clock,
  baseline,  ///< by its ratio to a pinned baseline, against that of earlier nights
};

// The spellings in JSON. They never change.
std::string_view name_of(Change change);
std::string_view name_of(Reason reason);

/// Whether the change is `broke`, `fails_differently`, `missing`, `differs` or `slower`.
bool is_regression(Change change);

/// One side's result for a case.
struct SideResult {
  RunId run{};
  Status status = Status::not_run;
  std::string detail;
  std::string signature;          ///< the first failure's id, or empty
  std::optional<double> time_ns;  ///< the median
  std::optional<double> build_ns;
  std::optional<double> level_ns;  ///< what was compared instead, across separate runs
  Clock clock = Clock::event;

  std::optional<double> compared_ns() const { return level_ns ? level_ns : time_ns; }
};

struct CaseComparison {
  std::string case_id;
  std::string driver;  ///< B's, as is the device
  Device device;
  Change change = Change::same;
  Reason reason = Reason::status;
  std::string explanation;                  ///< in words; for `inconclusive`, what would settle it
  std::optional<SideResult> a;              ///< empty if `added`
  std::optional<SideResult> b;              ///< empty if `missing`
  std::optional<stats::Estimate> estimate;  ///< B's time over A's
  bool paired = false;
  std::optional<Expectation> expected;  ///< the entry that accepts B's failure or slowdown
  bool known = false;                   ///< a regression that an earlier gate has reported
  bool unreported = false;  ///< missing because its program failed, which has a row of its own
  bool flaky = false;       ///< a failure that gates have seen come and go
};

/// The geometric mean of a family's ratios on one device.
struct FamilyMean {
  std::string driver;
  Device device;
  std::string family;
  std::size_t cases = 0;
  double ratio = 1;
};

/// One device's build times from an empty cache, over the cases that both sides built.
struct BuildTimes {
  std::string driver;
  Device device;
  std::size_t cases = 0;
  double a_ns = 0;  ///< in all
  double b_ns = 0;
  stats::Estimate estimate;      ///< for a typical case
  Change change = Change::same;  ///< it never fails a command
};

/// Something that is not the same in two environments. An absent value is empty.
struct Difference {
  std::string driver;  ///< B's; empty for what concerns the whole run
  std::string what;    ///< "driver version", "host", "env POCL_MAX_PTHREAD_COUNT", ...
  std::string a;
  std::string b;
  bool operator==(const Difference&) const = default;
};

struct SideSummary {
  std::string name;       ///< as the user wrote it
  std::vector<Run> runs;  ///< oldest first, without their requests
};

struct SideComparison {
  SideSummary a;
  SideSummary b;
  double threshold = 0;
  bool paired = false;                ///< some times were compared, and all of them side by side
  std::vector<CaseComparison> cases;  ///< by Change, then in the order run
  std::vector<FamilyMean> families;
  std::vector<BuildTimes> builds;
  std::vector<Difference> differences;
  std::vector<std::string> warnings;

  std::size_t count(Change change) const;
  bool regressed() const;
};

}  // namespace clbench::analysis
