#pragma once

#include <filesystem>
#include <optional>
#include <vector>
#include "harness/run/matrix/run_matrix.hpp"

namespace clbench::matrix {
/// The run that `--resume` continues, if there is one. `fresh` is what would begin in its place.
std::optional<Run> run_to_continue(const RunArguments& arguments, const Run& fresh,
                                   const std::filesystem::path& database);

/// Those of `drivers` that the run selected.
std::vector<drivers::Driver> drivers_of(const Run& run, std::vector<drivers::Driver> drivers);

/// Gives the run requests for each driver that was unusable and no longer is. False if none is.
bool request_revived(Run& run, const std::vector<drivers::Driver>& drivers,
                     const std::vector<Case>& cases);

}  // namespace clbench::matrix
