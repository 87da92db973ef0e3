#include "harness/run/jobs/trace_failure.hpp"

#include "results/signature/messages.hpp"
#include "results/signature/stack.hpp"

namespace clbench::jobs {

void excuse_kernels(Failure& failure, const DeviceFacts& device) {
  using Site = signatures::FaultSite::Kind;
  const bool hangs = failure.status == Status::timeout;
  if (!hangs && failure.status != Status::crash) return;
  if (!hangs && failure.signal.empty() && !failure.exit_code) {
    failure = {.status = Status::skip, .detail = "the replay " + failure.detail};
    return;
  }
  if (failure.activity.kernel.empty()) return;
  const Site site =
      (hangs ? signatures::hang_site(failure, {}) : signatures::crash_site(failure, {})).kind;
  // On a CPU, a hang with no thread in a kernel is the runtime's. A GPU's kernels have no stacks.
  const bool may_be_unseen = failure.activity.phase == Phase::launch && site == Site::unknown &&
                             (!hangs || failure.threads.empty() || device.type != "cpu");
  const bool is_heap =
      !hangs && (site == Site::allocator || signatures::tells_of_bad_heap(failure.output));
  if (site == Site::kernel || is_heap || may_be_unseen)
    failure = {.status = Status::skip,
               .detail =
                   "one of the program's kernels may have ended the replay, which only the row of "
                   "its launch can judge: " +
                   failure.detail};
}

}  // namespace clbench::jobs
