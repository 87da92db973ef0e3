#pragma once

#include <set>
#include <string>

#include "results/analysis/comparison.hpp"
#include "results/store/store.hpp"

namespace clbench::analysis {

struct CompareOptions {
  Policy policy;
  /// Those of Reason::host, device, fingerprint and clock across which times are compared anyway.
  std::set<Reason> ignored;
};

/// Each side is `DRIVER`, `DRIVER=VERSION`, `DRIVER@RUN` or `@RUN`. Throws InputError for a side
/// that names nothing, and if the two have no driver in common.
SideComparison compare(const store::Store& store, const std::string& a, const std::string& b,
                       const CompareOptions& options);

}  // namespace clbench::analysis
