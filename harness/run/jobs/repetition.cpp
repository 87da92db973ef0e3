#include "harness/run/jobs/repetition.hpp"

#include "results/names.hpp"

#include <algorithm>
#include <cmath>

namespace clbench::jobs {
namespace {

constexpr double most_repetitions = 60;

double share_of(FailureRate rate) {
  return static_cast<double>(std::max(rate.failures, 1)) / std::max(rate.attempts, 1);
}

}  // namespace

Repetition repetition_to_decide(FailureRate rate) {
  // A few attempts that all failed do not show that every attempt would.
  const double share = std::min(share_of(rate), 0.9);
  const double attempts = std::ceil(std::log(0.005) / std::log1p(-share));
  return {.attempts = static_cast<int>(std::min(attempts, most_repetitions))};
}

Repetition repetition_to_screen(FailureRate rate) {
  if (!rate.is_flaky()) return {};
  // With four failures expected, two or more are seen nine times in ten.
  return {2, static_cast<int>(std::min(std::ceil(4 / share_of(rate)), most_repetitions))};
}

Repetition repetition_to_screen_calls(FailureRate rate, Status status) {
  return rate.is_flaky() && status != Status::timeout ? Repetition{2, 40} : Repetition{};
}

Repetition repetition_to_measure_calls(int failures, Status status) {
  return status == Status::timeout ? Repetition{1, 2} : Repetition{failures, 20 * failures};
}

int retries_after(Status status, int wanted) {
  // Our own errors do not come and go, and each further hang costs a whole timeout.
  if (!is_failure(status) || status == Status::error || status == Status::differs) return 0;
  return status == Status::timeout ? std::min(wanted, 1) : wanted;
}

}  // namespace clbench::jobs
