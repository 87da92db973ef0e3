#pragma once

#include <filesystem>
#include <string>

#include "harness/config/settings.hpp"

namespace clbench::repro {

/// What came of building and running a repro.c.
struct Trial {
  enum class Verdict { reproduced, not_reproduced, not_tried };
  Verdict verdict = Verdict::not_tried;
  std::string words;   ///< one sentence that says so, and why
  std::string output;  ///< of the compiler or the program
};

/// Builds `source` with `cc` and runs it on the driver of `target`'s name, if both are here.
/// It has reproduced only if it fails with `status`.
Trial try_reproducer(const std::filesystem::path& source, const config::Settings& settings,
                     const Target& target, Status status, double timeout_seconds);

}  // namespace clbench::repro
