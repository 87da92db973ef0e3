#pragma once

#include <ostream>
#include "harness/investigate/shrink/extent.hpp"
#include "harness/investigate/shrink/interestingness.hpp"

namespace clbench::shrink {

struct ShrinkRequest {
  reproduce::Bug bug;
  DeviceKey device;
  std::string signature;
  Plan plan;
  std::filesystem::path folder;  ///< where the best so far is kept, for a later run to go on from
  std::optional<Seconds> time;
  std::size_t threads = 1;
};

struct Shrunk {
  Plan plan;  ///< its source is formatted, and its oracle lists Oclgrind's outputs
  Extent extent;
  std::string control;          ///< the other driver on which it passes; empty if there was none
  drivers::ChildLimits limits;  ///< under which it was checked
};

/// Throws InputError if the kernel is invalid, if the failure does not recur, or if a tool is
/// missing.
Shrunk shrink(jobs::RunContext& context, const std::vector<drivers::Driver>& drivers,
              const ShrinkRequest& request, std::ostream& log);

}  // namespace clbench::shrink
