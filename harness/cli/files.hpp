#pragma once

#include <filesystem>
#include <vector>
#include "results/store/store.hpp"

namespace clbench::cli {

/// Writes into `folder` the files that were kept with a result, or with the program that reported
/// it. Returns their names.
std::vector<std::string> write_kept_files(const store::Store& store, RunId run, Series series,
                                          const std::filesystem::path& folder);

}  // namespace clbench::cli
