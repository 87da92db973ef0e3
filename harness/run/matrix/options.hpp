#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/run/drivers/worker_process.hpp"

namespace clbench::matrix {

/// The flags that steer a run, each empty unless it was given.
struct RunFlags {
  std::optional<double> timeout;
  std::optional<double> budget;
  std::optional<double> referee_timeout;
  std::optional<double> threshold;  ///< in percent
  std::optional<int> rounds;
  std::optional<int> retries;
  std::optional<int> jobs;
  std::optional<int> memory_limit;  ///< in MiB
  std::string dump;
  bool no_trace = false;
  bool no_batch = false;
};

struct RunOptions {
  drivers::ChildLimits limits;  ///< its memory is also what live workers must fit in together
  std::optional<int> rounds;    ///< exactly this many; with 0, nothing is timed
  int usual_rounds = 10;        ///< for a driver on its own
  Seconds budget{10};           ///< for a case's rounds after its first, and a pair of drivers
  int retries = 3;
  int jobs = 1;
  double threshold = 0.05;
  std::filesystem::path dump;  ///< absolute; empty for none
  bool batch = true;
  Seconds referee_timeout{10};  ///< for each run on Oclgrind; 0 to do without it
};

/// Throws InputError for a value that is out of range. `threshold` is the settings'.
RunOptions options_from(const RunFlags& flags, double threshold, bool smoke);

/// For Run::options.
Properties stored_options(const RunFlags& flags, const RunOptions& options);

/// `flags`, with a run's stored value for each that was not given.
RunFlags with_stored(RunFlags flags, const Properties& stored);

}  // namespace clbench::matrix
