#pragma once

#include <gmock/gmock.h>

#include "results/store/store.hpp"
#include "tests/results/records.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {

/// Runs the real `bench` on databases that the test fills with made-up results.
class StoredTest : public ::testing::Test {
 protected:
  void store(const clbench::Run& run, const std::vector<Result>& results,
             const std::string& file = "bench.db") const;
  void store(int day, const std::vector<Result>& results,
             const std::string& file = "bench.db") const;

  /// What a command prints, which must succeed.
  std::string output(const std::vector<std::string>& arguments) const;
  nlohmann::json json(std::vector<std::string> arguments) const;
  /// The message of a command that must exit 2 and print no results.
  std::string refusal(const std::vector<std::string>& arguments) const;

  Sandbox sandbox;
};

/// A result that crashed in the driver's function `symbol`.
Result crashed_in(const std::string& symbol, const std::string& case_id,
                  const std::string& driver = "a");
/// The id of that crash.
std::string crash_id(const std::string& symbol);

/// Markup, quotes, a formula, terminal escapes and invalid UTF-8.
extern const std::string hostile_text;
/// A pass, a probe's finding, a crash and a build error, with hostile_text in every field.
std::vector<Result> hostile_results();

}  // namespace clbench::testing
