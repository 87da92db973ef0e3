#pragma once

#include "harness/investigate/reproduce/stored_bug.hpp"

namespace clbench::reproduce {

/// What came of running a stored failure again.
struct Retest {
  Reproduction found;
  std::string driver;
  std::string words;
};

/// Runs the group's smallest example. `attempts` stands in for the number that the failure's rate
/// calls for. A driver that does not load gives the answer `unknown`. Throws InputError for what no
/// driver could mend, such as an unknown name.
Retest retest(const signatures::SignatureGroup& group, const signatures::Example& example,
              const config::Settings& settings, const RunnerChoice& choice,
              std::optional<int> attempts);

}  // namespace clbench::reproduce
