#pragma once

#include <chrono>

namespace clbench {

using Seconds = std::chrono::duration<double>;

/// Time on the monotonic clock since it was made.
class Stopwatch {
 public:
  Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }
  double elapsed_ns() const { return elapsed().count() * 1e9; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace clbench
