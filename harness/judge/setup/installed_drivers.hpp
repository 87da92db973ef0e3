#pragma once

#include <filesystem>
#include <vector>

#include "harness/judge/setup/facts.hpp"

namespace clbench::setup {

/// The drivers in the places where the loader looks, then those that .icd files elsewhere name,
/// then libraries that may be installed with no .icd file. None has been loaded yet.
std::vector<InstalledDriver> installed_drivers(const Loader& loader, const Known& known,
                                               const std::filesystem::path& root,
                                               const Properties& environment);

}  // namespace clbench::setup
