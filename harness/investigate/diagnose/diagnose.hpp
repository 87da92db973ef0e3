#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "harness/config/settings.hpp"
#include "harness/investigate/diagnose/conclusion.hpp"
#include "harness/investigate/diagnose/remedies.hpp"

namespace clbench::diagnose {

/// Exactly one of `command` and `recording` is given.
struct Request {
  std::vector<std::string> command;
  std::filesystem::path recording;
  std::filesystem::path folder;
  Seconds time{600};
};

struct Diagnosis {
  Evidence evidence;
  Conclusion conclusion;
  std::filesystem::path folder;
  std::filesystem::path recording;   ///< It is empty if none was made.
  std::string signature;             ///< of the driver's fault
  std::vector<Remedy> remedies;      ///< for the driver's fault, the cheapest first
  std::filesystem::path bug_report;  ///< The folder for the driver's maintainers, or empty.
  std::string shrunk_size;           ///< as in "9 lines"; empty if it was not shrunk
  bool was_cut_short = false;        ///< by the time or by Ctrl-C
};

/// Examines the set-up, records, replays, seeks a workaround and shrinks, as far as is needed to
/// say whose fault it is. At Ctrl-C, or when the time is up, it returns what it has. Throws
/// InputError if the program or the recording does not exist, or the folder cannot be used.
Diagnosis diagnose(const Request& request, const config::Settings& settings, std::ostream& log);

}  // namespace clbench::diagnose
