#pragma once

#include <filesystem>
#include <string>

#include "harness/config/settings.hpp"

namespace clbench {

/// What came of building and running a repro.c.
struct Trial {
  enum class Outcome { reproduced, not_reproduced, not_tried };
  Outcome outcome = Outcome::not_tried;
  std::string words;   ///< one sentence that says so, and why
  std::string output;  ///< of the compiler or the program
};

/// Builds `source` with `cc` and runs it on the driver of `target`'s name, if both are here.
/// It has reproduced only if it fails with `status`.
Trial try_reproducer(const std::filesystem::path& source, const Settings& settings,
                     const Target& target, Status status, double timeout_seconds);

}  // namespace clbench
