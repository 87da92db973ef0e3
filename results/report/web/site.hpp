#pragma once

#include <filesystem>
#include <string>

#include "results/analysis/gate.hpp"
#include "support/output.hpp"

namespace clbench::report {

/// What the commands on the pages need, so that a reader can paste them.
struct CommandContext {
  std::filesystem::path folder;  ///< where they are to be run; absolute
  std::string file_flags;        ///< those that name the settings and the database, if any must
};

/// Writes the report on a run: static pages that need no network, from index.html. Afterwards
/// `store` knows of no later run.
void write_site(store::Store& store, RunId run, const analysis::GateOptions& options,
                const CommandContext& commands, OutputFolder& folder);

}  // namespace clbench::report
