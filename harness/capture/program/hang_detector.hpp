#pragma once

#include <algorithm>
#include <cstdint>

#include "harness/capture/recording/spool.hpp"
#include "support/stopwatch.hpp"

namespace clbench::recording {

/// Tells a program that is stuck in an OpenCL call from one whose calls merely take long.
class HangDetector {
 public:
  explicit HangDetector(const Tallies& tallies) : tallies_(&tallies) {}

  /// Returns how long a call has been under way with none returning, if that is three times the
  /// longest such spell that has ended, and zero otherwise. Call it several times a second.
  Seconds operator()() {
    const std::uint64_t returned = tallies_->calls_returned;
    const Seconds spell = since_return_.elapsed();
    if (returned == last_returned_ && tallies_->calls_entered > returned)
      return spell > 3 * longest_spell_ ? spell : Seconds{};
    longest_spell_ = std::max(longest_spell_, spell);
    last_returned_ = returned;
    since_return_ = {};
    return {};
  }

 private:
  const Tallies* tallies_;
  std::uint64_t last_returned_ = 0;
  Stopwatch since_return_;
  Seconds longest_spell_{};
};

}  // namespace clbench::recording
