#include "harness/investigate/reproduce/retest.hpp"

namespace clbench::reproduce {
namespace {

/// The rate over every run of the example's case on its driver, which is surer than one run's.
jobs::FailureRate rate_in_series(const signatures::SignatureGroup& group, const Series& series) {
  jobs::FailureRate rate{0, 0};
  for (const signatures::Occurrence& one : group.occurrences) {
    if (*one.series != series) continue;
    rate.failures += one.hits;
    rate.attempts += one.attempts;
  }
  return rate;
}

}  // namespace

Retest retest(const signatures::SignatureGroup& group, const signatures::Example& example,
              const config::Settings& settings, const RunnerChoice& choice,
              std::optional<int> attempts) {
  supervisor::Supervisor supervisor;
  supervisor.require_executable_scratch();
  jobs::RunContext context{supervisor};
  Bug bug = bug_of(example, settings.policy);
  bug.rate = rate_in_series(group, series_of(example.result));
  Retest done{.driver = choice.driver.empty() ? example.result.target->driver.name : choice.driver};
  try {
    jobs::Runner runner = runner_for(context, example, settings, choice);
    const Recipe recipe = recipe_of(example, settings, runner.device().facts);
    done.found = attempts ? repeat({.attempts = *attempts},
                                   [&] { return attempt_of(bug, runner.run(recipe)); })
                          : reproduces(bug, recipe, runner);
    done.words = reproduction_words(done.found, example, runner.driver().build);
  } catch (const UnusableDriver& error) {
    done.found.answer = Answer::unknown;
    done.words = error.what();
  }
  return done;
}

}  // namespace clbench::reproduce
