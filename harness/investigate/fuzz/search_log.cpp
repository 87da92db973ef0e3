#include "harness/investigate/fuzz/search_log.hpp"

namespace clbench::fuzz {

std::uint64_t seed_at(std::uint64_t first, std::uint64_t index) {
  return index == 0 ? first : random_bits(first, index) >> 16;
}

void SearchLog::add(Unblamed input) {
  constexpr std::size_t most_errors_in_a_row = 10;
  const std::lock_guard lock(mutex_);
  if (input.reason == UnblamedReason::error && ++errors_in_a_row_ == most_errors_in_a_row)
    summary_.stopped = input.detail;
  summary_.unblamed.push_back(std::move(input));
}

void SearchLog::give_up(std::string why) {
  const std::lock_guard lock(mutex_);
  summary_.stopped = std::move(why);
}

DeviceSummary SearchLog::summary() const {
  const std::lock_guard lock(mutex_);
  return summary_;
}

void SearchLog::count_input() {
  ++summary_.inputs;
  errors_in_a_row_ = 0;
}

}  // namespace clbench::fuzz
