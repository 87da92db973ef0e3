#include "harness/judge/validate/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/capture/recording/file.hpp"
#include "harness/judge/model/model.hpp"
#include "harness/judge/validate/portability.hpp"
#include "harness/judge/validate/validate.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/jobs/worker_pool.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::validate {
namespace {

std::vector<trace::DeviceInfo> devices_named(const std::vector<std::string>& names,
                                             const config::Settings& settings) {
  std::vector<trace::DeviceInfo> devices;
  for (const std::string& name : names) {
    const std::size_t before = devices.size();
    std::vector<std::string> known;
    for (const drivers::Driver& driver : drivers::find_drivers(settings)) {
      if (known.emplace_back(driver.build.name) != name) continue;
      supervisor::Supervisor supervisor;
      for (const drivers::Driver& listed : drivers::listed_drivers(supervisor, {driver}, {})) {
        if (!listed.problem.empty())
          throw InputError(fmt::format("the driver {} is unusable: {}", name, listed.problem));
        for (const drivers::DriverDevice& device : listed.devices)
          devices.push_back(
              device_info_of(device.facts, fmt::format("{} ({})", name, device.facts.name)));
      }
    }
    if (devices.size() == before && recording::is_recording(name)) {
      const recording::RecordingFile recording(name);
      if (recording.trace_count() > 0) {
        for (const auto& [device, info] : recording.trace(0).devices) devices.push_back(info);
      }
    }
    if (devices.size() == before)
      throw InputError(fmt::format("'{}' is neither a driver nor a recording with a device{}", name,
                                   did_you_mean(name, known)));
  }
  return devices;
}

/// Whether a call that has not returned waits for a user event that nobody has set.
bool waits_for_unset_event(const trace::Trace& trace) {
  return std::ranges::any_of(model::analyse(trace), [](const model::Finding& finding) {
    return finding.kind == model::Mistake::never_set && finding.certain;
  });
}

Validation validated(recording::RecordingFile& recording, const config::Settings& settings,
                     const std::string& driver, std::vector<trace::DeviceInfo> other_devices) {
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor};
  jobs::WorkerPool pool(context, {}, {}, {.trace = false}, Seconds(5));
  Evidence evidence{&pool, {}, recording.summary().failure, std::move(other_devices)};
  // Launches are numbered through all processes, so only a single trace can be matched with them.
  if (recording.trace_count() == 1)
    evidence.launches = [&](std::uint64_t number) -> const recording::RecordedLaunch* {
      const auto& all = recording.launches();
      const auto found = std::ranges::find_if(all, [&](const recording::RecordedLaunch& launch) {
        return launch.number == number && !launch.kernel.empty();
      });
      return found == all.end() ? nullptr : &*found;
    };
  Validation validation;
  for (std::size_t index = 0; index < recording.trace_count(); ++index)
    add_findings(validation, recording.trace(index), evidence);
  accept_expected(validation, settings.policy, driver);
  if (evidence.failure) validation.program_end = evidence.failure->detail;
  if (validation.calls_left_out > 0)
    validation.notes.push_back(
        fmt::format("The last {} calls were not checked, for lack of room. A larger --max-size "
                    "keeps them.",
                    validation.calls_left_out));
  return validation;
}

}  // namespace

Validation validate_recording(const std::filesystem::path& file, const config::Settings& settings,
                              const Options& options) {
  recording::RecordingFile recording(file);
  if (recording.trace_count() == 0)
    throw InputError(file.string() +
                     " holds no calls: the program made none, or release 1.1.0 recorded it. `bench "
                     "validate -- PROGRAM` runs the program again");
  return validated(recording, settings, options.driver,
                   devices_named(options.portable_to, settings));
}

Validation validate_program(recording::RecordRequest request, const config::Settings& settings,
                            Options options) {
  std::vector<trace::DeviceInfo> other_devices = devices_named(options.portable_to, settings);
  const TemporaryFolder folder;
  if (request.file.empty()) request.file = folder.path() / "program.clrec";
  if (request.driver && options.driver.empty()) options.driver = request.driver->build.name;
  request.choices.watches_host = true;
  if (options.ends_deadlocks) request.is_deadlocked = waits_for_unset_event;
  recording::record_program(request);
  recording::RecordingFile recording(request.file);
  if (recording.trace_count() == 0) {
    const auto failure = recording.summary().failure;
    throw InputError(
        fmt::format("nothing was checked, since {} made no OpenCL call on any driver{}",
                    request.command.front(), failure ? " (" + failure->detail + ")" : ""));
  }
  return validated(recording, settings, options.driver, std::move(other_devices));
}

}  // namespace clbench::validate
