#pragma once

// From raw stacks to the few functions that name a bug.

#include <span>
#include <string>
#include <vector>

#include "results/failure.hpp"

namespace clbench::signatures {

/// Where a process died or hung.
struct FaultSite {
  enum class Kind {
    unknown,    ///< there is no stack, or it shows only a wait for the device
    kernel,     ///< in code that the driver generated
    allocator,  ///< inside malloc or free
    recursion,  ///< `functions` call each other without end
    driver,     ///< in `functions`
  };
  Kind kind = Kind::unknown;
  std::vector<std::string> functions;  ///< the same on every run
  std::string words;                   ///< for a title
};

FaultSite crash_site(const Failure& failure, std::span<const std::string> ignored_frames);
FaultSite hang_site(const Failure& failure, std::span<const std::string> ignored_frames);

}  // namespace clbench::signatures
