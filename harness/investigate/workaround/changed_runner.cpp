#include "harness/investigate/workaround/changed_runner.hpp"

#include "plans/build_options.hpp"

namespace clbench::workaround {

Recipe with_change(Recipe recipe, const Workaround& change) {
  if (auto* plan = std::get_if<Plan>(&recipe)) {
    for (Program& program : plan->programs) add_options(program, change.options);
    if (change.local_size) std::get<Launch>(plan->steps.at(0)).local = *change.local_size;
  }
  return recipe;
}

jobs::Outcome ChangedRunner::run(const Recipe& recipe, const Workaround& change,
                                 jobs::Process process) {
  if (change.env.empty()) return unchanged_.run(with_change(recipe, change), process);
  auto known = changed_.find(change.env);
  if (known == changed_.end())
    known = changed_.emplace(change.env, unchanged_.with_variables(change.env)).first;
  known->second.set_limits(unchanged_.limits());
  return known->second.run(with_change(recipe, change), process);
}

reproduce::Reproduction ChangedRunner::try_cure(const reproduce::Bug& bug, const Recipe& recipe,
                                                const Workaround& change) {
  return reproduce::repeat(jobs::repetition_to_decide(bug.rate), [&] {
    reproduce::Attempt attempt =
        reproduce::attempt_of(bug, run(recipe, change, jobs::Process::fresh));
    // A change that turns one failure into another cures nothing.
    if (attempt.failure) attempt.answer = reproduce::Answer::yes;
    return attempt;
  });
}

std::optional<std::size_t> ChangedRunner::likely_cure(const Recipe& recipe,
                                                      std::span<const Workaround> changes) {
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (!run(recipe, changes[i], jobs::Process::warm).failure) return i;
  }
  return std::nullopt;
}

}  // namespace clbench::workaround
