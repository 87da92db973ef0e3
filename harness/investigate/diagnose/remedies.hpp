#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "results/workaround.hpp"
#include "support/stopwatch.hpp"

namespace clbench::diagnose {

/// A workaround of the replayed case, and what it did for the real program.
struct Remedy {
  enum class Trial {
    mends,    ///< The program failed without it, and passed twice with it.
    runs,     ///< The program exits with 0 either way, so only the replay shows the cure.
    fails,    ///< The program fails with it too.
    untried,  ///< It needs a change to the program's source, or there is only a recording.
  };
  Workaround workaround;
  Trial trial = Trial::untried;
};

struct TrialRequest {
  std::vector<std::string> command;
  bool fails_without = false;
  Seconds limit;  ///< for each run
};

/// Runs the program under each remedy that is a setting of the environment, until one works.
void try_on_program(std::vector<Remedy>& remedies, const TrialRequest& request, std::ostream& log);

}  // namespace clbench::diagnose
