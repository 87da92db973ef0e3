#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "harness/run/drivers/driver.hpp"
#include "results/workaround.hpp"
#include "support/stopwatch.hpp"

namespace clbench::diagnose {

/// A workaround of the replayed case, and what it did for the real program.
struct Remedy {
  enum class Trial {
    mends,    ///< The program failed without it, and passed twice with it.
    runs,     ///< The program exits with 0 either way, so only the replay shows the cure.
    fails,    ///< The program fails with it too.
    untried,  ///< Another one works, there was no time, or there is only a recording.
  };
  Workaround workaround;
  Trial trial = Trial::untried;
  std::string other_driver;  ///< The driver that it changes to, or "" if it keeps the program's.

  bool needs_new_source() const { return workaround.env.empty(); }
};

/// Returns the remedy of using another driver. It writes that driver's .icd file into `folder`.
Remedy change_of_driver(const drivers::Driver& driver, const std::filesystem::path& folder);

struct TrialRequest {
  std::vector<std::string> command;
  std::string kernel;  ///< that fails
  bool fails_without = false;
  Seconds limit;  ///< for each run
};

/// Runs the program under the remedies in turn, until one works that needs no change to its source.
/// Those that do need one are applied by a layer, and only until one of them works.
void try_on_program(std::vector<Remedy>& remedies, const TrialRequest& request, std::ostream& log);

}  // namespace clbench::diagnose
