#include "harness/investigate/fuzz/confirmation.hpp"

#include "harness/run/jobs/health.hpp"

namespace clbench::fuzz {

bool has_killed_device(jobs::Runner& runner, const Failure& failure, const std::string& case_id,
                       SearchLog& log) {
  if (runner.device().facts.type == "cpu" || !jobs::may_kill_device(failure) ||
      runner.device_answers())
    return false;
  log.give_up("the device stopped answering after " + case_id);
  return true;
}

reproduce::Reproduction confirm(Status status, int most_attempts,
                                const std::function<jobs::Outcome()>& run_alone) {
  using reproduce::Answer;
  const int attempts = jobs::retries_after(status, most_attempts);
  return reproduce::repeat({std::min(attempts, 2), attempts}, [&]() -> reproduce::Attempt {
    const jobs::Outcome outcome = run_alone();
    if (!outcome.failure) return {};
    return {signatures::has_signature(outcome.status()) ? Answer::yes : Answer::unknown,
            outcome.failure};
  });
}

}  // namespace clbench::fuzz
