#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/target.hpp"

namespace clbench {

using Moment = std::chrono::sys_time<std::chrono::microseconds>;

/// A run's number in one database. Only its key is the same in every database.
enum class RunId : std::int64_t {};

/// fmt prints a RunId as this.
constexpr std::int64_t format_as(RunId id) { return static_cast<std::int64_t>(id); }

struct Shard {
  int index = 1;  ///< from 1
  int count = 1;
  bool operator==(const Shard&) const = default;
};

/// What a run was asked to do on one device. A case listed here that has no result is missing.
struct Request {
  std::string driver;
  Device device;
  std::vector<std::string> cases;  ///< of every shard, so that a lost shard shows
};

/// What a run was asked to do on a driver that the user named, and that did not load.
struct UnmetRequest {
  std::string driver;              ///< Run::unusable_drivers says why it did not load
  std::vector<std::string> cases;  ///< of every shard, as in a Request
};

/// One `bench run` that a run is made of: the only one, or one shard.
struct RunPart {
  std::string key;
  int shard_index = 1;
  Moment started;
  std::optional<Moment> finished;
  Host host;
  Properties conditions;
};

/// A run of several shards has the key, start, host, shard and conditions of its earliest, and has
/// finished only when every one has.
struct Run {
  RunId id{};       ///< set by the store
  std::string key;  ///< globally unique
  std::string label;
  Moment started;
  std::optional<Moment> finished;  ///< empty while it runs, and if it was interrupted
  Host host;
  std::string clbench_version;
  std::string selection;  ///< the selecting flags in a canonical order
  Shard shard;
  std::vector<Request> requests;  ///< in the drivers' order; the first is the baseline for turns
  /// Whichever could be read of: "governor", "cpu_mhz", "cpu_max_mhz", "load", "jobs", "tracing",
  /// and "throttle_events" (how often the CPU was throttled during the run).
  Properties conditions;
  bool excluded = false;       ///< left out of history
  std::vector<RunPart> parts;  ///< set by the store, earliest first
  Properties options;  ///< the values of the flags that steer it, by their names without dashes
  Properties unusable_drivers;  ///< why each selected driver that did not load did not
  Properties
      baselines;  ///< for each driver that has one, the pinned driver that it is timed beside
  std::vector<UnmetRequest> unmet_requests;  ///< read from the store only where `requests` is
};

/// The shard, from 1, that runs a case. It is the same on every host and in every release.
int shard_of(const std::string& case_id, int shard_count);

/// The indices of the shards that a stored run lacks.
std::vector<int> missing_shards(const Run& run);

}  // namespace clbench
