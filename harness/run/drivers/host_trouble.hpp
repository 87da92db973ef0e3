#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include "results/failure.hpp"

namespace clbench::drivers {
/// Runs `work`. If the host refuses it a process, a descriptor, a file or memory, this says so;
/// otherwise it is empty.
std::string host_trouble_in(const std::function<void()>& work);

/// Makes a failure that would blame the driver an `error`, if the host is short of something.
/// `folder` is the child's own.
void excuse_shortage(Failure& failure, const std::filesystem::path& folder);

}  // namespace clbench::drivers
