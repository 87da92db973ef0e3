#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/failure.hpp"
#include "results/target.hpp"

namespace clbench {

/// One fresh process's samples in turn order. A sample is one turn's mean time for the case, in ns.
using RoundSamples = std::vector<float>;

enum class Clock {
  event,    ///< the device's profiling events
  host,     ///< the host's clock around the launches, because events are fake or missing
  wall,     ///< a command's whole life
  program,  ///< what a command's own Google Benchmark output said
};

/// How a result was timed beside the other drivers' results for its case and run.
enum class Pairing {
  alone,        ///< no other driver was timed
  turns,        ///< live workers took turns: sample [r][t] of each is milliseconds from the others'
  alternating,  ///< one process at a time, in random order: a command, or too large to share memory
};

/// What one sample stands for; rates are derived from it.
struct Work {
  double bytes = 0;
  double flops = 0;
  double items = 0;  ///< the family's own unit, and the size axis of its charts
};

struct Timing {
  std::vector<RoundSamples> rounds;
  Clock clock = Clock::event;
  Pairing pairing = Pairing::alone;
  Work work;
  /// The least time that a fixed, driver-independent piece of host work took between these rounds.
  double yardstick_ns = 0;
  /// Equal for the results that were timed beside each other. Release 1.0.0 left it empty.
  std::string group;
  /// Each sample in order by the clock that was not chosen, of `event` and `host`; or empty.
  std::vector<float> other_clock;
};

/// A plan as it is sent and stored.
struct PackedPlan {
  std::string json;                          ///< empty for no plan
  std::map<std::string, std::string> blobs;  ///< the long runs of bytes that it names, by digest

  std::size_t size() const;
};

/// A failure in a process or on a host that other cases shared, which the case did not repeat
/// alone.
struct BatchFailure {
  Failure failure;
  std::vector<std::string> after;  ///< the cases that the process had run before it, in order
  int jobs = 1;                    ///< how many processes ran at once
};

/// A small PNG of a case's output, or of where that is wrong.
struct Picture {
  std::string name;  ///< "intensity", "df", "difference"
  Bytes png;
};

/// A file that a program left in its folder for results.
struct KeptFile {
  std::string name;  ///< its path in that folder
  std::string content;
};

/// What became of one case on one device of one driver in one run.
struct Result {
  std::string key;  ///< globally unique
  std::string case_id;
  std::shared_ptr<const Target> target;  ///< never null
  Status status = Status::not_run;       ///< the first failure's, if any attempt failed
  Phase phase = Phase::none;
  std::string detail;                 ///< why it failed or was skipped; on a pass, a finding
  std::string fingerprint;            ///< of source, options, parameters and launch shape
  int attempts = 0;                   ///< fresh processes that ran it
  std::vector<Failure> failures;      ///< one for each attempt that failed
  PackedPlan plan;                    ///< on a failure, if the case has one
  std::string command;                ///< on a failure, the shell command that runs it again
  std::optional<Timing> timing;       ///< only on a pass
  std::optional<double> build_ns;     ///< from an empty kernel cache, first launch included
  std::optional<double> transfer_ns;  ///< writing the inputs and reading the outputs once
  std::vector<Picture> pictures;
  std::string parameters;  ///< the case's, as a JSON object; empty if none were stored
  std::optional<std::int64_t> peak_memory;  ///< resident bytes; unknown in a shared process
  std::optional<BatchFailure> batch_failure;
  bool reported = false;        ///< a gate has judged it
  std::vector<KeptFile> files;  ///< of a program, if it or one of its tests failed
};

/// The median of all samples: the time that reports show. Empty if there are none.
std::optional<double> median_ns(const std::vector<RoundSamples>& rounds);
std::optional<double> median_ns(const Result& result);

/// The median by `event` or `host`, whichever of them was chosen. Empty if it was not stored.
std::optional<double> median_ns(const Timing& timing, Clock clock);

}  // namespace clbench
