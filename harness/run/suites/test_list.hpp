#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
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

/// Returns the test with its text cut to length, and without colours.
ReportedTest tidied(ReportedTest test);

/// The tests of one attempt, from all that it wrote and printed.
struct TestList {
  /// Adds a test, tidied. Past `max_tests`, it notes damage instead.
  void add(ReportedTest test);

  /// Adds a failure that belongs to no test, such as one in the set-up of the group `name`.
  void add_group_failure(ReportedTest failure);

  /// These two keep the first cause that they are given.
  void note_damage(std::string cause);
  void note_unfinished(std::string cause);

  std::vector<ReportedTest> tests;
  std::vector<ReportedTest> group_failures;
  std::string damage;       ///< why some of the results could not be read
  std::string unfinished;   ///< how the suite itself shows that it stopped early
  std::string skip_reason;  ///< why the suite says that it ran no test
  /// How the suite shows that a test failed, without saying which.
  std::string unnamed_failure;
  std::size_t failed_checks = 0;  ///< in its JUnit files, where one test may have several
  bool is_suite = false;          ///< whether results were found, even a list of no tests
  /// The exit statuses by which the suite's runner says only that these tests failed.
  std::set<int> failure_exits{1};
  /// The exit statuses by which it says only that it had no test to run.
  std::set<int> no_test_exits;
};

/// Makes the tests' names unique, and the same on every driver. In pyopencl they hold the names of
/// the device and the platform, and in Python they may hold addresses.
void settle_names(std::vector<ReportedTest>& tests, const std::string& platform,
                  const std::vector<std::string>& devices);

}  // namespace clbench::suites
