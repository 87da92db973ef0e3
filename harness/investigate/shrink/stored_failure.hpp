#pragma once

#include "harness/investigate/repro/reproducer.hpp"
#include "harness/investigate/shrink/shrink.hpp"

namespace clbench::shrink {

/// The user's choices, each empty unless it was given.
struct ShrinkOptions {
  std::optional<Seconds> time;
  std::optional<std::size_t> threads;
  bool hang_device = false;  ///< shrink a hang on a device that is no CPU
};

/// Shrinks the reproducer's example, puts the result in its place, looks for workarounds, and
/// writes the folder. Throws InputError if the failure cannot be shrunk.
Extent shrink_to_folder(jobs::RunContext& context, const config::Settings& settings,
                        ShrinkOptions options, repro::Reproducer& reproducer, std::ostream& log);

}  // namespace clbench::shrink
