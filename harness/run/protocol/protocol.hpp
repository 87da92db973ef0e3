#pragma once

// What `bench` and `bench-worker` say to each other. They are built together, so it may change.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plans/case.hpp"
#include "results/profile.hpp"

namespace clbench::protocol {

/// A worker's own exit code. Drivers exit with 0 and 1, which must not pass for it.
inline constexpr int worker_clean_exit = 86;
/// Its exit code when its channel no longer works.
inline constexpr int worker_cut_off_exit = 87;

/// The call of a failure that an audit has found.
inline constexpr const char* audit_call = "audit";

/// Answered by a Listing. The worker then stays until Finish.
struct ListJob {
  std::string library;
};

/// How to time a trace.
struct TraceTiming {
  bool is_serial = false;
  bool checks_data = false;   ///< It also makes the checks that would disturb the times.
  std::string timeline_file;  ///< empty for none
};

/// Answered by Checked if the outputs are right. A timed job then takes turns until Finish.
struct RunJob {
  PackedPlan plan;
  ApiProbe probe;  ///< if it has a name, in place of a plan
  int device = 0;
  DeviceFacts facts;
  std::string reference_file;  ///< the first worker to need the host's reference leaves it here
  std::string dump_folder;     ///< empty for no dump
  bool timed = false;
  bool pictures = false;  ///< a wrong result has them regardless
  /// After a pass the worker says Passed, and waits for another job or Finish. Otherwise it exits.
  bool in_batch = false;
  bool audit = false;    ///< only hold the plan against its kernels' declarations
  bool observe = false;  ///< answer with an Observed in place of a check
  std::optional<TraceTiming> trace_timing;  ///< answer with a Profiled in place of a check
};

/// The answer to a GroupLimit.
struct NewPlan {
  PackedPlan plan;  ///< empty to launch the old one as it is
};

/// Answered by a PassTime.
struct TakeTurn {
  int passes = 1;
  bool lead_in = false;  ///< begin with a pass that is not timed
};

struct Finish {};

using ToWorker = std::variant<ListJob, RunJob, NewPlan, TakeTurn, Finish>;

struct Listing {
  std::string load_error;  ///< the dynamic linker's words
  std::string platform;    ///< empty if the driver offers none
  std::string platform_version;
  std::string driver_version;
  std::vector<DeviceFacts> devices;
  std::vector<Properties> limits;  ///< for each device
  std::string library_file;        ///< where the dynamic linker found the library
};

/// A built kernel allows smaller work-groups than the device.
struct GroupLimit {
  std::size_t max_work_group_size = 0;
};

struct Pictures {
  std::vector<Picture> pictures;
};

struct Checked {
  double build_ns = 0;
  double transfer_ns = 0;
  double pass_ns = 0;  ///< the fastest pass of the warm-up, by the host's clock
  std::string finding;
};

/// The mean time of a turn's passes, by both clocks.
struct PassTime {
  double event_ns = 0;
  double host_ns = 0;
};

/// Chunks that the plan came with have no frames.
struct Observed {
  std::vector<Snapshot> buffers;
  std::vector<std::string> parameter_types;
  std::optional<Failure> refusal;  ///< in place of both: a failure that leaves the worker sound
  std::string device;  ///< for a trace: the stream of one that only describes the device
};

/// Where the time of a trace went.
struct Profiled {
  std::vector<ProfileEntry> entries;
  bool events_are_true = false;  ///< It means something only if no command was very short.
  std::string finding;
};

struct Passed {};

/// A worker's last words. A `skip` is a failure here.
struct Ended {
  std::optional<Failure> failure;
};

/// A worker starts by announcing the phase `prepare`, and only then reads its job.
using FromWorker = std::variant<Activity, Listing, GroupLimit, Pictures, Checked, PassTime, Passed,
                                Ended, Observed, Profiled>;

std::string encoded(const ToWorker& message);
std::string encoded(const FromWorker& message);
/// These give nothing for bytes that are no such message.
std::optional<ToWorker> decoded_to_worker(const std::string& bytes);
std::optional<FromWorker> decoded_from_worker(const std::string& bytes);

}  // namespace clbench::protocol
