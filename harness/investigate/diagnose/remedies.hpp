#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "harness/investigate/reproduce/stored_bug.hpp"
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

  bool works() const { return trial == Trial::mends || trial == Trial::runs; }
  bool needs_new_source() const { return workaround.env.empty(); }
};

/// Returns the remedy of using another driver, whose platform and version are `title`. It writes
/// that driver's .icd file into `folder`.
Remedy change_of_driver(const drivers::Driver& driver, const std::string& title,
                        const std::filesystem::path& folder);

struct TrialRequest {
  std::vector<std::string> command;  ///< It is empty if there is only a recording.
  std::string kernel;                ///< that fails
  bool fails_without = false;
  Seconds limit;  ///< for each run
};

/// Adds each workaround of the stored failure to `remedies` as it is found, so that an interruption
/// loses none. It tries each on the program, and stops at the first that works there. Throws
/// InputError if the failure does not come again.
void seek_workarounds(const signatures::Example& example, const config::Settings& settings,
                      const TrialRequest& request, std::vector<Remedy>& remedies,
                      std::ostream& log);

/// Runs the program on each other driver among the remedies, until it works on one.
void try_other_drivers(std::vector<Remedy>& remedies, const TrialRequest& request,
                       std::ostream& log);

}  // namespace clbench::diagnose
