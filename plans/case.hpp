#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <optional>
#include "plans/device_facts.hpp"
#include "plans/metric.hpp"
#include "plans/plan.hpp"
#include "plans/trace/trace.hpp"

namespace clbench {

/// A test of the OpenCL API that no plan can express. The worker knows it by name.
struct ApiProbe {
  std::string name;
  std::optional<Sampling> sampling;  ///< if it is timed, which is by the host's clock
  Work work;
};

/// A user's program.
struct Command {
  std::vector<std::string> argv;
  std::filesystem::path cwd;
  Properties env;
  bool trace = true;
  bool timed = true;
  std::optional<double> timeout_s;  ///< in place of the run's
  std::vector<Metric> metrics;
};

/// A recorded program's calls, which are timed as a whole.
struct TimedTraces {
  std::shared_ptr<const std::vector<PackedPlan>> processes;  ///< the trace of each, in order
  std::string caveat;           ///< says so if these are not all of the program's calls
  bool has_warm_cache = false;  ///< Otherwise each round starts with an empty kernel cache.
  bool is_serial = false;       ///< Each command is waited for, as it must be if events are fake.
  std::filesystem::path timeline_folder;  ///< for the first round's timelines; empty for none
};

/// The device lacks something, which `reason` names.
struct Skip {
  std::string reason;
};

/// What a case comes to on one device: a job of one of five kinds, or a reason to have none.
using Recipe = std::variant<Plan, ApiProbe, Command, Skip, trace::Trace, TimedTraces>;

/// A pure function: it reads no file. Throws InputError for impossible parameters.
using Planner = std::function<Recipe(const DeviceFacts&)>;

class DevicePool;

/// A planner whose oracle came from the referee, and the parameters to store with its results.
struct Refereed {
  Planner planner;
  Parameters parameters;
};

/// One row of the matrix. A source of work is whatever makes these.
struct Case {
  std::string id;
  std::string family;
  Parameters parameters;
  std::vector<std::string> suites;
  /// Reads the case's files, once for a run. Throws InputError for a bad one.
  std::function<Planner()> open;
  bool dangerous = false;       ///< it can take a GPU down, and is given no process to share
  bool chooses_device = false;  ///< so it runs once for a driver, not once for each device
  bool has_parts = false;       ///< it may report cases of its own, whose ids start with its id
  /// The subcommand and the last words of a command line that runs it, if `run --case ID` does not.
  std::pair<std::string, std::string> command_line;
  /// In place of `open`, for a case that does not know its right outputs.
  std::function<Refereed(DevicePool&)> open_with;
};

}  // namespace clbench
