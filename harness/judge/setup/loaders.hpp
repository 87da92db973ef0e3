#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/judge/setup/facts.hpp"
#include "harness/judge/setup/load_test.hpp"

namespace clbench::setup {

/// The name under which programs are linked to their loader.
std::string usual_loader_name();

/// Tests a loader, and reads from its file where it looks for drivers.
Loader examine_loader(const LoadTester& tester, const std::string& name);

/// Examines the loaders of the active conda or virtual environment, other than `usual`.
std::vector<Loader> examine_environment_loaders(const LoadTester& tester, const Known& known,
                                                const Loader& usual);

/// Every other loader that is installed in a well-known place or on the library path.
std::vector<std::filesystem::path> other_loaders(const Known& known,
                                                 const std::filesystem::path& root,
                                                 const Properties& environment,
                                                 const Loader& usual);

}  // namespace clbench::setup
