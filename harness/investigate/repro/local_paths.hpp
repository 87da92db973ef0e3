#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clbench::repro {

/// Markdown in which each of `folders` is ".", and any other path outside the system's own folders
/// is cut to ".../NAME".
std::string without_local_paths(std::string markdown,
                                const std::vector<std::filesystem::path>& folders);

}  // namespace clbench::repro
