#pragma once

// Pages are published, so they must not tell where things lie on the machine that made them.

#include <filesystem>
#include <string>
#include <string_view>

namespace clbench::report {

/// `text` with an ellipsis in place of the folders of each absolute path: "…/kernel.cl".
std::string without_local_paths(std::string_view text);

/// A shell command with its absolute paths in or near `folder` made relative to it, so that the
/// command still runs there once the others have been hidden.
std::string with_relative_paths(std::string command, const std::filesystem::path& folder);

}  // namespace clbench::report
