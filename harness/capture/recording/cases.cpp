#include "harness/capture/recording/cases.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <future>
#include <mutex>
#include "harness/capture/recording/calls_case.hpp"
#include "harness/capture/recording/misuse.hpp"
#include "harness/capture/recording/time_case.hpp"
#include "harness/judge/reference/referee.hpp"
#include "harness/judge/reference/source_lines.hpp"
#include "plans/pointers.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::recording {
namespace {

/// Where nothing points into SVM, its address is of no account.
void forget_needless_addresses(Plan& plan, const std::vector<Snapshot>& after) {
  std::vector<Relocation> blocks;
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.svm_address) blocks.push_back({*buffer.svm_address, 0, buffer.bytes});
  }
  if (blocks.empty()) return;
  const auto points = [&](Bytes memory) { return relocate(memory, blocks); };
  bool needed =
      std::ranges::any_of(plan.buffers, points, initial_bytes) ||
      std::ranges::any_of(after, [&](const Snapshot& one) { return points(memory_of(one)); });
  for (const Argument& argument : std::get<Launch>(plan.steps.at(0)).arguments) {
    if (const auto* value = std::get_if<Value>(&argument)) needed |= points(value->bytes);
  }
  for (Buffer& buffer : plan.buffers) {
    if (buffer.svm_address && !needed) buffer.svm_address = 0;
  }
}

/// Gives any thread a recording's launches, without what the program's misuse may have spoilt.
class TrustedLaunches {
 public:
  explicit TrustedLaunches(std::shared_ptr<RecordingFile> recording)
      : recording_(std::move(recording)) {}

  RecordedLaunch at(std::size_t position) {
    const std::lock_guard lock(mutex_);
    return trusted_part(recording_->launches().at(position), misuse_.get());
  }

 private:
  std::shared_ptr<RecordingFile> recording_;
  std::shared_future<std::optional<Misuse>> misuse_ =
      std::async(std::launch::deferred, [this] { return first_misuse(*recording_); });
  std::mutex mutex_;
};

Refereed opened(const RecordedLaunch& launch, const Case& test, DevicePool& pool) {
  Plan plan = launch.plan;
  plan.timed = plan.unchecked = true;
  plan.work = {};
  forget_needless_addresses(plan, launch.after);
  std::optional<referee::RecordedOutput> recorded;
  if (!launch.kernel.empty()) recorded = {launch.device.platform, launch.after, launch.device.fp64};
  referee::RefereedLaunch refereed = referee::refereed(pool, plan, recorded, test.dangerous);
  return {std::move(refereed.planner),
          test.parameters.with_defaults({{"referee", refereed.referee}})};
}

}  // namespace

std::string id_of(const std::filesystem::path& file) { return "recording/" + file.stem().string(); }

std::vector<Case> recording_cases(const std::shared_ptr<RecordingFile>& recording,
                                  const std::filesystem::path& file,
                                  const std::vector<std::string>& suites) {
  const KernelCount total = recording->summary().total();
  const auto left_out =
      static_cast<std::int64_t>(total.launches - std::min(total.launches, total.recorded));
  const auto launches = std::make_shared<TrustedLaunches>(recording);
  std::vector<Case> cases;
  for (const RecordedLaunch& launch : recording->index()) {
    // What a program died in can take a GPU down.
    Case test{.id = id_of(file) + '/' + launch_name(launch),
              .family = "recording",
              .parameters = {{"file", file.string()}, {"launches_left_out", left_out}},
              .suites = suites,
              .dangerous = launch.end == LaunchEnd::unfinished && !launch.kernel.empty()};
    test.open_with = [launches, test, position = cases.size()](DevicePool& pool) {
      return opened(launches->at(position), test, pool);
    };
    cases.push_back(std::move(test));
  }
  for (Case& test : calls_cases(recording, id_of(file), file, suites))
    cases.push_back(std::move(test));
  return cases;
}

std::string numbered_source(RecordingFile& recording, const std::filesystem::path& file,
                            const std::string& name) {
  std::vector<std::string> names;
  for (const RecordedLaunch& launch : recording.launches()) {
    names.push_back(launch_name(launch));
    if (name != names.back() && !name.ends_with('/' + names.back())) continue;
    try {
      return referee::numbered_source(launch.plan.programs.at(0));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}: {}", file.string(), names.back(), error.what()));
    }
  }
  throw InputError(fmt::format("{} has no launch '{}'{}", file.string(), name,
                               did_you_mean(name.substr(name.rfind('/') + 1), names)));
}

std::vector<Case> listed_cases(const std::filesystem::path& file,
                               const std::vector<std::string>& suites) {
  try {
    const auto recording = std::make_shared<RecordingFile>(file);
    std::vector<Case> cases = recording_cases(recording, file, suites);
    if (cases.empty()) throw InputError(file.string() + " holds no launch; `bench show` says why");
    if (recording->trace_count() == 0) return cases;
    // An empty cache shows a slower compiler, and a warm one shows what the builds would dwarf.
    for (const bool is_warm : {false, true})
      cases.push_back(time_case(recording, file, suites, {.has_warm_cache = is_warm}));
    return cases;
  } catch (const InputError& error) {
    return {{.id = id_of(file),
             .family = "recording",
             .parameters = {{"file", file.string()}},
             .suites = suites,
             .open = [error]() -> Planner { throw InputError(error); }}};
  }
}

}  // namespace clbench::recording
