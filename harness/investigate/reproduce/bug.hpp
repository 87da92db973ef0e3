#pragma once

#include "harness/run/jobs/repetition.hpp"
#include "harness/run/jobs/runner.hpp"
#include "results/policy.hpp"

#include <functional>

namespace clbench::reproduce {

/// A failure that has been seen, with what it takes to know it again.
struct Bug {
  Failure failure;
  std::string case_id;
  jobs::FailureRate rate;
  Policy policy;
};

/// Whether a failure consists of wrong or missing values within a buffer.
bool is_of_values(const Failure& failure);

/// Whether `failure` is the bug again: it has the bug's signature, leaving aside what shrinking a
/// kernel or building the driver again changes.
bool is_same_bug(const Bug& bug, Failure failure);

enum class Answer {
  yes,      ///< it is the same bug
  no,       ///< it passes
  unknown,  ///< it fails in another way, or could not be tried
};

/// What one attempt says of a bug.
struct Attempt {
  Answer answer = Answer::no;
  std::optional<Failure> failure;
};

/// Reads an outcome. For a test of a suite, only that test's part of the outcome counts.
Attempt attempt_of(const Bug& bug, const jobs::Outcome& outcome);

/// What several attempts say of a bug.
struct Reproduction {
  Answer answer = Answer::no;
  int attempts = 0;
  std::vector<Failure> failures;  ///< of the attempts that showed the bug
  std::optional<Failure> other;   ///< the first failure that was not the bug

  jobs::FailureRate rate() const { return {static_cast<int>(failures.size()), attempts}; }
};

/// Makes attempts for as long as `repetition` asks, and as more of them can change the answer.
Reproduction repeat(jobs::Repetition repetition, const std::function<Attempt()>& attempt);

/// Whether the recipe shows the bug on the runner's device. It is tried in new processes, and so
/// often that a flaky bug is not taken for a pass.
Reproduction reproduces(const Bug& bug, const Recipe& recipe, jobs::Runner& runner);

}  // namespace clbench::reproduce
