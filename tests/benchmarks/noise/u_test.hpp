#pragma once

#include <span>

namespace clbench {

/// The p of Google Benchmark's compare.py: Mann and Whitney's two-sided U test, by the normal
/// approximation with corrections for ties and continuity.
double u_test(std::span<const float> a, std::span<const float> b);

}  // namespace clbench
