#pragma once

#include "harness/investigate/reproduce/bug.hpp"
#include "results/workaround.hpp"

#include <map>
#include <span>

namespace clbench::workaround {

/// Returns the recipe with the change's build options and size of work-group.
Recipe with_change(Recipe recipe, const Workaround& change);

/// Runs recipes on one device under changes that may cure a failure. Each set of variables gets a
/// warm worker of its own. One thread may use it.
class ChangedRunner {
 public:
  explicit ChangedRunner(jobs::Runner& unchanged) : unchanged_(unchanged) {}

  jobs::Outcome run(const Recipe& recipe, const Workaround& change, jobs::Process process);

  /// Tries the change in new processes, as often as the bug's rate calls for. It is a cure if the
  /// answer is `no`.
  reproduce::Reproduction try_cure(const reproduce::Bug& bug, const Recipe& recipe,
                                   const Workaround& change);

  /// Returns the index of the first change under which the recipe passes once in a warm worker.
  /// That is quick, and only try_cure confirms it.
  std::optional<std::size_t> likely_cure(const Recipe& recipe, std::span<const Workaround> changes);

 private:
  jobs::Runner& unchanged_;
  std::map<Properties, jobs::Runner> changed_;
};

}  // namespace clbench::workaround
