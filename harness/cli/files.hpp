#pragma once

#include <filesystem>
#include <vector>
#include "results/store/store.hpp"

namespace clbench::cli {

/// Returns the files that were kept with a result, or with the program that reported it.
std::vector<KeptFile> kept_files(const store::Store& store, RunId run, Series series);

/// Writes the kept files into `folder`, and returns their names.
std::vector<std::string> write_kept_files(const store::Store& store, RunId run, Series series,
                                          const std::filesystem::path& folder);

}  // namespace clbench::cli
