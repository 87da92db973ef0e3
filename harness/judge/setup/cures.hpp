#pragma once

// A cause is proved by experiment: the load test is repeated with one change to the environment.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/judge/setup/facts.hpp"
#include "harness/judge/setup/load_test.hpp"

namespace clbench::setup {

/// A change to one of the loader's variables under which it offers more devices.
std::optional<Cure> cure_for_loader(const LoadTester& tester, const Known& known,
                                    const Loader& loader);

/// A change under which a failing driver works, or a working one offers more devices. `file` is
/// what its load test loaded, and `library_folders` may hold a library that it lacks.
std::optional<Cure> cure_for_driver(const LoadTester& tester, const InstalledDriver& driver,
                                    const std::string& file,
                                    const std::vector<std::filesystem::path>& library_folders);

}  // namespace clbench::setup
