#include "harness/capture/recording/calls_case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/model/probes.hpp"
#include "results/names.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace clbench::recording {
namespace {

bool is_programs_bug(const Result& result) {
  return result.status == Status::error &&
         result.detail.find(trace::misuse_words) != std::string::npos;
}

bool is_on_recorded_driver(const Result& result, const RecordedDevice& recorded) {
  const DriverBuild& driver = result.target->driver;
  return trimmed(driver.platform) == recorded.platform &&
         trimmed(driver.version) == recorded.driver_version;
}

/// A program exits or aborts at any failure that it notices, but it crashes or hangs where its
/// driver does.
bool could_cause(const Result& result, const Failure& recorded) {
  if (recorded.status == Status::timeout ||
      (recorded.status == Status::crash && !recorded.signal.empty() &&
       recorded.signal != "SIGABRT"))
    return result.status == recorded.status;
  constexpr std::array failures{Status::wrong, Status::build_error, Status::api_error,
                                Status::crash, Status::differs};
  return std::ranges::count(failures, result.status) != 0;
}

}  // namespace

std::string trace_name(std::size_t index) {
  return index == 0 ? "calls" : fmt::format("calls-{}", index + 1);
}

std::vector<Case> calls_cases(const std::shared_ptr<RecordingFile>& recording,
                              const std::string& id, const std::filesystem::path& file,
                              const std::vector<std::string>& suites) {
  const std::optional<Failure> failure = recording->summary().failure;
  std::vector<Case> cases;
  for (std::size_t index = 0; index < recording->trace_count(); ++index) {
    const auto open = [recording, index]() -> Planner {
      const auto probed =
          std::make_shared<const trace::Trace>(model::with_probes(recording->trace(index)));
      return [probed](const DeviceFacts& device) -> Recipe {
        const bool launches = std::ranges::any_of(probed->calls, [](const trace::Call& call) {
          return call.prototype().command_type != 0 && call["kernel"].object;
        });
        if (device.simulator && launches)
          return Skip{"a simulator is too slow for all of a program's launches"};
        return *probed;
      };
    };
    // What a program died in can take a GPU down.
    cases.push_back({.id = id + '/' + trace_name(index),
                     .family = "recording",
                     .parameters = {{"file", file.string()}},
                     .suites = suites,
                     .open = open,
                     .dangerous = failure && (failure->status == Status::crash ||
                                              failure->status == Status::timeout)});
  }
  return cases;
}

Explanation explanation_of(const Summary& summary, std::span<const Result> results) {
  if (!summary.failure) return {};
  const std::string ending =
      fmt::format("The recorded program ended as {} ({:.200})", name_of(summary.failure->status),
                  printable_line(summary.failure->detail));
  const auto is_recorded = [&](const Result& result) {
    return is_on_recorded_driver(result, summary.device);
  };
  auto row = std::ranges::find_if(results, [&](const Result& result) {
    return is_recorded(result) && could_cause(result, *summary.failure);
  });
  if (row != results.end())
    return {true,
            fmt::format("{}. {} accounts for that: it fails on {}, the driver of the recording.",
                        ending, row->case_id, row->target->driver.name)};
  row = std::ranges::find_if(results, is_programs_bug);
  if (row != results.end())
    return {true, fmt::format("{}. {} accounts for that: it shows the program's own bug.", ending,
                              row->case_id)};
  const bool has_driver =
      summary.device.platform.empty() || std::ranges::any_of(results, is_recorded);
  return {false,
          fmt::format(
              "{}, and no row reproduces that. {}", ending,
              has_driver
                  ? "The cause may be in the host's own code, or in something that was not "
                    "recorded or not replayed."
                  : fmt::format("The driver of the recording, {} {}, was not among those that ran.",
                                printable_line(summary.device.platform),
                                printable_line(summary.device.driver_version)))};
}

std::string with_explanation(const std::string& run_json, const Explanation& explanation) {
  Json fields = Json::parse(run_json);
  fields["explained"] = explanation.explained;
  fields["explanation"] = explanation.explained ? Json(explanation.words) : Json();
  return printed_json(fields);
}

}  // namespace clbench::recording
