#include "harness/capture/recording/misuse.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/model/model.hpp"
#include "support/error.hpp"

namespace clbench::recording {

std::optional<Misuse> first_misuse(const RecordingFile& recording) {
  for (std::size_t index = 0; index < recording.trace_count(); ++index) {
    trace::Trace trace;
    try {
      trace = recording.trace(index);
    } catch (const InputError&) {
      // The row of the calls reports that. The launches are judged as if there were no trace.
      continue;
    }
    std::vector<model::Finding> findings = model::analyse(trace);
    // A wait that the program died in looks like one for an event that is never set.
    std::erase_if(findings, [](const model::Finding& finding) {
      return !model::is_undefined(finding) || finding.kind == model::Mistake::never_set;
    });
    const auto first = std::ranges::min_element(findings, {}, &model::Finding::call);
    if (first == findings.end()) continue;
    const auto launches = std::ranges::count_if(trace.calls, [&](const trace::Call& call) {
      return call.number < first->call &&
             (call.function == trace::Function::clEnqueueNDRangeKernel ||
              call.function == trace::Function::clEnqueueTask);
    });
    return Misuse{model::finding_text(*first), static_cast<std::uint64_t>(launches)};
  }
  return std::nullopt;
}

RecordedLaunch trusted_part(RecordedLaunch launch, const std::optional<Misuse>& misuse) {
  if (!misuse || launch.kernel.empty()) return launch;
  const bool follows = launch.number > misuse->launches_before;
  if (launch.end == LaunchEnd::unfinished || (follows && launch.end == LaunchEnd::failed))
    throw InputError(fmt::format(
        "{}{}. The launch failed after that, so no driver is blamed; `bench validate` says more",
        trace::misuse_words, misuse->text));
  if (follows) launch.after.clear();
  return launch;
}

}  // namespace clbench::recording
