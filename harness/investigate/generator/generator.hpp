#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "plans/case.hpp"

namespace clbench::generator {

/// The parts of OpenCL C that can be left out of a kernel, such as "shifts", "loops", "mad_sat".
using Constructs = std::set<std::string, std::less<>>;

/// A valid kernel with one launch, and the exact outputs that it must give.
struct Kernel {
  std::uint64_t seed = 0;
  Constructs constructs;  ///< those that the kernel has
  Constructs without;     ///< those that were left out on request
  Plan plan;
};

/// Returns the seed's kernel, which is the same on every machine. The constructs in `without` are
/// replaced by plainer code, and the rest of the kernel stays as it is.
Kernel generate(std::uint64_t seed, const Constructs& without = {});

/// Returns the kernel's plan, or a Skip if it asks for more than the device promises.
Recipe recipe_on(const Kernel& kernel, const DeviceFacts& device);

}  // namespace clbench::generator
