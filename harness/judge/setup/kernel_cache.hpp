#pragma once

#include "harness/judge/setup/facts.hpp"

namespace clbench::setup {

/// Looks at the cache that the driver uses in this environment. It changes nothing there.
KernelCache examine_cache(const KnownDriver& driver, const Properties& environment);

}  // namespace clbench::setup
