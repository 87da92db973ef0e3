#include "harness/investigate/profile/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "harness/capture/recording/time_case.hpp"
#include "harness/investigate/profile/trace_file.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/jobs/timed_traces.hpp"
#include "results/store/store.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::profile {
namespace {

/// A round of a whole program takes far longer than one of a kernel, which `run` budgets for.
constexpr double usual_budget_s = 120;

/// Whether the events of some of the selected devices are true, and those of others are not.
/// Waiting for each command costs time, so then it must be done on all of them.
bool has_mixed_clocks(const Case& test, const matrix::Selection& selection,
                      const config::Settings& settings, const drivers::ChildLimits& limits) {
  supervisor::Supervisor supervisor;
  const std::vector<drivers::Driver> listed = drivers::listed_drivers(
      supervisor, matrix::selected_drivers(drivers::find_drivers(settings), selection), limits);
  const std::vector<Request> requests = matrix::requests_for(listed, {test}, selection);
  if (requests.size() < 2) return false;
  jobs::RunContext context{supervisor};
  std::set<bool> answers;
  for (const drivers::Driver& driver : listed) {
    for (const drivers::DriverDevice& device : driver.devices) {
      const auto is_this = [&](const Request& request) {
        return key_of(request) == key_of(driver.build.name, device.identity);
      };
      if (device.facts.simulator || std::ranges::none_of(requests, is_this)) continue;
      answers.insert(
          jobs::has_true_events(context, {.driver = &driver, .device = &device, .limits = limits}));
    }
  }
  return answers.size() > 1;
}

/// Taking snapshots of launches makes the program wait outside its calls, so then it is unknown.
std::optional<double> recorded_time_ns(const recording::RecordingFile& file) {
  if (!file.index().empty()) return std::nullopt;
  double total_ns = 0;
  for (std::size_t index = 0; index < file.trace_count(); ++index)
    total_ns += recording::time_in_calls_ns(file.trace(index));
  return total_ns;
}

}  // namespace

StoredProfile profile_recording(ProfileRequest request, const config::Settings& settings,
                                const std::filesystem::path& database, std::ostream& log,
                                bool log_is_terminal) {
  const auto file = std::make_shared<recording::RecordingFile>(request.recording);
  if (file->trace_count() == 0)
    throw InputError(request.recording.string() +
                     " holds no calls: clbench 1.1.0 recorded it, or its program made none; record "
                     "the program again with `bench record --calls-only`");
  matrix::RunFlags& flags = request.run.flags;
  if (flags.rounds == 0) throw InputError("--rounds must be at least 1, since a profile is timed");
  flags.budget = flags.budget.value_or(usual_budget_s);
  const matrix::RunOptions options = matrix::options_from(flags, settings.policy.threshold, false);
  const std::optional<double> recorded_ns = recorded_time_ns(*file);

  TimedTraces manner{.has_warm_cache = request.has_warm_cache, .is_serial = request.is_serial};
  std::optional<TemporaryFolder> timelines;
  if (!request.trace_file.empty()) {
    require_trace_file_writable(request.trace_file);
    manner.timeline_folder = timelines.emplace().path();
  }
  const auto time_case = [&] {
    return recording::time_case(file, absolute(request.recording), {}, manner);
  };
  matrix::Selection& selection = request.run.selection;
  manner.is_serial =
      manner.is_serial || has_mixed_clocks(time_case(), selection, settings, options.limits);
  const Case test = time_case();
  selection.cases = {glob_escaped(test.id)};
  const RunId id =
      matrix::run_matrix(request.run, {test}, settings, database, log, log_is_terminal).id;

  const store::Store store = store::Store::open_to_read(database);
  Run run = store.run(id);
  const recording::RecordedDevice recorded = file->summary().device;
  StoredProfile stored{
      analysis::program_profile(store.listed_results(id, store::Depth::evidence), run.baselines,
                                options.threshold),
      {std::move(run), recorded_ns, recorded.platform + ' ' + recorded.driver_version}};
  if (stored.program.devices.empty()) throw InputError("nothing could run: no driver is usable");
  if (timelines)
    write_trace_file(request.trace_file, stored.program, timelines->path(), file->trace_count());
  return stored;
}

}  // namespace clbench::profile
