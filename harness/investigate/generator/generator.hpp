#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "plans/case.hpp"

namespace clbench::generator {

/// Names of things in OpenCL C that a kernel can be made without: "shifts", "loops", "mad_sat".
using Constructs = std::set<std::string, std::less<>>;

/// A valid kernel with one launch, and the exact outputs that it must give.
struct Kernel {
  std::uint64_t seed = 0;
  Constructs constructs;  ///< that it has
  Constructs without;     ///< that it was made without
  Plan plan;
};

/// The same on every machine. What is in `without` gives way to plainer code, and the rest stays.
Kernel generate(std::uint64_t seed, const Constructs& without = {});

/// Its plan, or a Skip if it asks for more than the device promises.
Recipe recipe_on(const Kernel& kernel, const DeviceFacts& device);

}  // namespace clbench::generator
