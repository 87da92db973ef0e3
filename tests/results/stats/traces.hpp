#pragma once

#include <algorithm>
#include <iterator>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "results/result.hpp"
#include "support/file.hpp"

namespace clbench::testing {

/// The lines of a file in noise/, named without its extension.
inline std::vector<RoundSamples> read_trace(const std::string& name) {
  std::istringstream lines(
      read_text(CLBENCH_SOURCE_DIR "/tests/results/stats/noise/" + name + ".txt"));
  std::vector<RoundSamples> trace;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream numbers(line);
    trace.emplace_back(std::istream_iterator<float>(numbers), std::istream_iterator<float>());
  }
  return trace;
}

inline RoundSamples scaled(RoundSamples round, double factor) {
  for (float& sample : round) sample *= static_cast<float>(factor);
  return round;
}

/// A run of ten processes, drawn from one stretch of a `separate` trace so that they share its
/// drift.
inline Timing recorded_run(const std::vector<RoundSamples>& trace, std::mt19937& random,
                           double factor = 1) {
  constexpr std::size_t stretch = 30;
  const std::size_t start = random() % (trace.size() - stretch);
  Timing timing;
  for (int round = 0; round < 10; ++round) {
    timing.rounds.push_back(scaled(trace[start + random() % stretch], factor));
  }
  return timing;
}

}  // namespace clbench::testing
