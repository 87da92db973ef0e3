#include "harness/run/matrix/batch_blame.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <vector>

namespace clbench::matrix {
namespace {

bool lacks_resources(const Failure& failure) {
  return failure.api_error.starts_with("CL_OUT_OF_") ||
         failure.api_error == "CL_MEM_OBJECT_ALLOCATION_FAILURE";
}

}  // namespace

bool may_come_from_load(const Failure& failure) {
  return failure.status == Status::timeout || failure.status == Status::error ||
         failure.signal == "SIGKILL" || lacks_resources(failure);
}

bool is_memory_overrun(const Failure& failure) {
  return failure.status == Status::crash && failure.signal.empty() && !failure.exit_code;
}

bool counts_despite_passing_alone(const Failure& failure, int jobs) {
  const Phase phase = failure.activity.phase;
  // An exit belongs to no one case of a batch.
  if (phase == Phase::exit || (phase == Phase::release && jobs > 1)) return false;
  switch (failure.status) {
    case Status::wrong:
      return true;
    case Status::crash:
      if (is_memory_overrun(failure) || failure.signal == "SIGKILL") return false;
      // Beside other jobs, a driver may abort or exit for want of memory.
      return jobs == 1 || (!failure.signal.empty() && failure.signal != "SIGABRT");
    case Status::timeout:
      // Each case of a batch has the whole timeout to itself.
      return jobs == 1;
    case Status::build_error:
    case Status::api_error:
      return jobs == 1 && !lacks_resources(failure);
    default:
      return false;
  }
}

std::optional<std::size_t> causing_case(std::size_t failed, const FailsAfter& fails_after) {
  // If the case also fails after itself, the driver mishandles any second case in a process.
  if (failed == 0 || fails_after(std::array{failed})) return std::nullopt;
  std::vector<std::size_t> earlier(failed);
  std::iota(earlier.begin(), earlier.end(), 0);
  std::span<const std::size_t> suspects(earlier);
  if (!fails_after(suspects)) return std::nullopt;
  while (suspects.size() > 1) {
    const auto first_half = suspects.first(suspects.size() / 2);
    suspects = fails_after(first_half) ? first_half : suspects.subspan(first_half.size());
  }
  // A flaky driver can mislead the search, so the pair must fail every time.
  constexpr int confirmations = 3;
  for (int attempt = 0; attempt < confirmations; ++attempt) {
    if (!fails_after(suspects)) return std::nullopt;
  }
  return suspects.front();
}

Failure as_caused_failure(Failure failure, const std::string& victim) {
  failure.detail = fmt::format("it makes {} fail when that follows it in one process: {}", victim,
                               failure.detail);
  // These describe the victim's plan, and would be read as the earlier case's.
  failure.mismatch.reset();
  failure.activity.kernel.clear();
  return failure;
}

}  // namespace clbench::matrix
