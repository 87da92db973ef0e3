#include "harness/investigate/workaround/stored_failure.hpp"

#include "harness/investigate/workaround/search.hpp"

namespace clbench::workaround {

void require_failure(const reproduce::Bug& bug, const Recipe& recipe,
                     const signatures::Example& example, jobs::Runner& runner) {
  const reproduce::Reproduction plain = reproduce::reproduces(bug, recipe, runner);
  // A case that now fails in another way needs a workaround just as much.
  if (plain.failures.empty() && !(plain.other && signatures::has_signature(plain.other->status)))
    throw InputError(reproduce::reproduction_words(plain, example, runner.driver().build));
}

FoundWorkarounds search_stored_failure(const signatures::Example& example,
                                       const config::Settings& settings,
                                       std::optional<double> timeout, std::ostream& log) {
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor};
  jobs::Runner runner = reproduce::runner_for(context, example, settings, {.timeout = timeout});
  const reproduce::Bug bug = reproduce::bug_of(example, settings.policy);
  const Recipe recipe = reproduce::recipe_of(example, settings, runner.device().facts);
  require_failure(bug, recipe, example, runner);
  return {runner.driver().build, find_workarounds(bug, recipe, runner, log)};
}

}  // namespace clbench::workaround
