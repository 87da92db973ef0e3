#include "harness/capture/recording/cases.hpp"

#include <algorithm>
#include "harness/judge/reference/referee.hpp"
#include "plans/pointers.hpp"
#include "support/error.hpp"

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

Refereed refereed(const RecordedLaunch& launch, const Case& test, referee::Referee& referee,
                  DevicePool& pool) {
  Plan plan = launch.plan;
  plan.timed = plan.unchecked = true;
  plan.work = {};
  forget_needless_addresses(plan, launch.after);
  const bool needs_doubles = launch.device.fp64 && referee::traits_of(plan).doubles;
  const bool was_built = !launch.kernel.empty();
  referee::Ruling ruling =
      referee.rule(std::move(plan), pool,
                   was_built ? std::optional(referee::Hearsay{launch.device.platform, launch.after})
                             : std::nullopt,
                   test.dangerous);
  const Parameters parameters = test.parameters.with_defaults({{"referee", ruling.referee}});
  return {[ruling = std::move(ruling), needs_doubles](const DeviceFacts& device) -> Recipe {
            if (!ruling.fault.empty()) throw InputError(ruling.fault);
            // A source that falls back on floats would read the recorded data wrongly.
            if (needs_doubles && !device.has("cl_khr_fp64")) return Skip{"needs cl_khr_fp64"};
            return referee::without_needless_svm(ruling.plan, device);
          },
          parameters};
}

}  // namespace

std::string id_of(const std::filesystem::path& file) { return "recording/" + file.stem().string(); }

std::vector<Case> recording_cases(const std::shared_ptr<RecordingFile>& recording,
                                  const std::filesystem::path& file,
                                  const std::vector<std::string>& suites) {
  const auto referee = std::make_shared<referee::Referee>();
  std::vector<Case> cases;
  for (const RecordedLaunch& launch : recording->index()) {
    // What a program died in can take a GPU down.
    Case test{.id = id_of(file) + '/' + launch_name(launch),
              .family = "recording",
              .parameters = {{"file", file.string()}},
              .suites = suites,
              .dangerous = launch.end == LaunchEnd::unfinished && !launch.kernel.empty()};
    test.open_with = [recording, referee, test, position = cases.size()](DevicePool& pool) {
      return refereed(recording->launches().at(position), test, *referee, pool);
    };
    cases.push_back(std::move(test));
  }
  return cases;
}

std::vector<Case> listed_cases(const std::filesystem::path& file,
                               const std::vector<std::string>& suites) {
  try {
    std::vector<Case> cases = recording_cases(std::make_shared<RecordingFile>(file), file, suites);
    if (cases.empty()) throw InputError(file.string() + " holds no launch; `bench show` says why");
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
