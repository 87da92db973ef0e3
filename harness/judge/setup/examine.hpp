#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/judge/setup/facts.hpp"
#include "harness/judge/setup/finding.hpp"
#include "harness/run/drivers/driver.hpp"
#include "harness/run/supervisor/supervisor.hpp"
#include "support/stopwatch.hpp"

namespace clbench::setup {

struct Request {
  /// The program to run once and watch. Without one, the set-up is as most programs meet it.
  std::vector<std::string> command;
  Seconds program_limit{30};
  /// With no program: the libOpenCL and the environment to examine, if they are not the usual ones.
  std::string loader;
  Properties environment;
  Seconds timeout{30};  ///< for each test of a driver
  bool run_kernels = true;
  std::filesystem::path root = "/";  ///< Where /sys, /dev, /etc and /usr are looked for.
};

struct Examination {
  Facts facts;
  std::vector<Finding> findings;  ///< The errors come first.
};

/// Finds what is wrong with the set-up. Only child processes load OpenCL. Throws InputError if the
/// program does not exist, and supervisor::Interrupted.
Examination examine(supervisor::Supervisor& supervisor, const Request& request);

/// Adds a note to each usable driver that the loader of the user's programs leaves out.
void note_unseen_drivers(supervisor::Supervisor& supervisor, std::vector<drivers::Driver>& drivers,
                         Seconds timeout);

}  // namespace clbench::setup
