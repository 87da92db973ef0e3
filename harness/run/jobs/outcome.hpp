#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/jobs/job.hpp"
#include "harness/run/protocol/protocol.hpp"

namespace clbench::jobs {

/// A case that a job reported of its own, as a program does its tests and benchmarks.
struct Part {
  std::string name;
  std::optional<Failure> failure;  ///< a `skip` is one
  RoundSamples times_ns;
  Work work;
  std::string fingerprint;  ///< empty for the job's
};

/// What one attempt at a job came to.
struct Outcome {
  std::shared_ptr<const Job> job;  ///< what ran, which was planned again if a kernel had a limit
  std::optional<Failure> failure;  ///< a `skip` is one
  std::string finding;
  std::vector<protocol::PassTime> samples;  ///< one for each turn, by both clocks
  double pass_ns = 0;                       ///< the fastest pass of the warm-up
  std::optional<double>
      build_ns;  ///< only from an empty cache, with the process and the host to itself
  std::optional<double> transfer_ns;
  std::uint64_t peak_memory = 0;  ///< 0 if unknown
  std::vector<Picture> pictures;
  std::vector<Part> parts;
  std::vector<KeptFile> files;
  protocol::Observed observed;
  bool worker_lives = false;          ///< after its failure, and can take another job
  std::vector<ProfileEntry> entries;  ///< of timed traces

  Status status() const { return failure ? failure->status : Status::pass; }
};

}  // namespace clbench::jobs
