#pragma once

#include <filesystem>

#include "results/analysis/gate.hpp"

namespace clbench::report {

/// Writes the report on a run into `folder`: static pages that need no network, from index.html.
/// It leaves `store` blind to later runs.
void write_site(store::Store& store, RunId run, const analysis::GateOptions& options,
                const std::filesystem::path& folder);

}  // namespace clbench::report
