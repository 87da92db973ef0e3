#pragma once

#include <filesystem>
#include <string>

#include "harness/config/settings.hpp"
#include "harness/investigate/reproduce/stored_bug.hpp"

namespace clbench::repro {

/// What came of building and running a repro.c.
struct Trial {
  std::optional<reproduce::Answer> answer;  ///< nothing if it was not tried
  std::string words;                        ///< one sentence that says so, and why
  std::string output;                       ///< of the compiler or the program
};

/// Builds `source` with `cc`, and runs it on the driver of the example's name, if both are here.
/// The program tells only its status, so it shows the same bug if it has the example's status.
Trial try_reproducer(supervisor::Supervisor& supervisor, const std::filesystem::path& source,
                     const config::Settings& settings, const signatures::Example& example,
                     double timeout_seconds);

}  // namespace clbench::repro
