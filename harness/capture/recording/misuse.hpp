#pragma once

#include <optional>
#include <string>

#include "harness/capture/recording/file.hpp"

namespace clbench::recording {

/// The first mistake in a recording after which a driver may do anything.
struct Misuse {
  std::string text;
  std::uint64_t launches_before = 0;  ///< that surely came before it
};

/// Looks in each trace that can be read.
std::optional<Misuse> first_misuse(const RecordingFile& recording);

/// Returns the launch without what misuse may have spoilt, which is its recorded output. Throws
/// InputError, which blames the program, for a launch that did not end well in a run with misuse.
RecordedLaunch trusted_part(RecordedLaunch launch, const std::optional<Misuse>& misuse);

}  // namespace clbench::recording
