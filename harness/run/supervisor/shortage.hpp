#pragma once

#include <filesystem>
#include <string>
#include "results/failure.hpp"

namespace clbench::supervisor {
/// What the host is so short of that a sound driver could fail as `failure` did; empty if nothing.
/// `folder` is where the child kept its files.
std::string host_shortage(const Failure& failure, const std::filesystem::path& folder);

}  // namespace clbench::supervisor
