#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clbench {

/// An `[[expect]]` entry: a failure or a slowdown that the user already knows of.
struct Expectation {
  std::string driver = "*";        ///< a glob
  std::string case_id = "*";       ///< a glob
  std::string signature;           ///< the failure accepted; empty in an entry for a slowdown
  std::optional<double> slowdown;  ///< the largest ratio of times accepted
  std::string reason;
  std::string link;
};

/// The user's say in turning stored facts into opinions.
struct Policy {
  double threshold = 0.05;                  ///< the smallest change in time that matters
  std::vector<std::string> ignored_frames;  ///< globs of symbols or module names
  std::vector<Expectation> expectations;
};

}  // namespace clbench
