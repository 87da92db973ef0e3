#pragma once

// Where `--dump` writes. A worker writes into the scratch folder, and only `bench` into the user's.

#include "results/run.hpp"
#include "results/series.hpp"

#include <filesystem>

namespace clbench::matrix {

/// Throws InputError if the dump of any of the run's cases would replace a file of the user's.
void require_dump_writable(const std::filesystem::path& root, const Run& run);

/// Moves what a worker has left in `scratch` to the series' folder under `root`.
void keep_dump(const std::filesystem::path& scratch, const std::filesystem::path& root,
               const Series& series);

}  // namespace clbench::matrix
