#pragma once

#include <filesystem>

#include "results/analysis/gate.hpp"

namespace clbench {

/// Writes the report on a run into `folder`: static pages that need no network, from index.html.
void write_site(const Store& store, RunId run, const GateOptions& options,
                const std::filesystem::path& folder);

}  // namespace clbench
