#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/failure.hpp"
#include "results/target.hpp"

namespace clbench {

/// One fresh process's samples in turn order. A sample is one turn's mean time for the case, in ns.
using Round = std::vector<float>;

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
  std::vector<Round> rounds;
  Clock clock = Clock::event;
  Pairing pairing = Pairing::alone;
  Work work;
  /// The least time that a fixed, driver-independent piece of host work took between these rounds.
  double yardstick_ns = 0;
};

/// A small PNG of a case's output, or of where that is wrong.
struct Picture {
  std::string name;  ///< "intensity", "df", "difference"
  Bytes png;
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
  std::string plan;                   ///< on a failure, the plan as JSON, if the case has one
  std::string command;                ///< on a failure, the shell command that runs it again
  std::optional<Timing> timing;       ///< only on a pass
  std::optional<double> build_ns;     ///< from an empty kernel cache, first launch included
  std::optional<double> transfer_ns;  ///< writing the inputs and reading the outputs once
  std::vector<Picture> pictures;
};

/// The median of all samples: the time that reports show. Empty if there are none.
std::optional<double> median_ns(const std::vector<Round>& rounds);
std::optional<double> median_ns(const Result& result);

}  // namespace clbench
