#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>
#include "results/failure.hpp"

namespace clbench::suites {

inline constexpr std::uintmax_t max_results_bytes = std::uintmax_t{256} << 20;
inline constexpr std::size_t max_tests = 1'000'000;
inline constexpr std::size_t max_nesting = 64;

/// What a suite said of one of its tests.
struct ReportedTest {
  std::string name;
  Status status = Status::pass;
  std::string message;  ///< why it failed or was skipped
  std::string output;   ///< what else is known of a failure
};

/// The tests of one attempt, from all that it wrote and printed.
struct TestList {
  /// Past `max_tests`, it notes damage instead.
  void add(ReportedTest test);

  /// Keeps the first cause.
  void note_damage(std::string cause);

  std::vector<ReportedTest> tests;
  std::string damage;      ///< why some of the results could not be read
  std::string unfinished;  ///< how the suite itself shows that it stopped early
};

/// Makes the names unique, and the same on every driver: pyopencl's hold the names of the device
/// and the platform, and Python's hold addresses.
void settle_names(std::vector<ReportedTest>& tests, const std::string& platform,
                  const std::vector<std::string>& devices);

}  // namespace clbench::suites
