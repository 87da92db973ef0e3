#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/target.hpp"

namespace clbench::setup {

/// The variable's value, or "" if it is not set.
std::string value_of(const Properties& variables, const std::string& name);

/// A path from known.toml, with its leading `$VARIABLE` replaced. It is empty if that is not set.
std::string expanded(const std::string& path, const Properties& environment);

/// The files that match patterns from known.toml. Absolute patterns are taken below `root`.
std::vector<std::filesystem::path> matching_files(const std::vector<std::string>& patterns,
                                                  const std::filesystem::path& root,
                                                  const Properties& environment = {});

/// The path with its links followed, as far as they lead.
std::filesystem::path resolved(const std::filesystem::path& path);

/// Unlike std::filesystem::exists, this does not throw for a folder that may not be searched.
bool is_present(const std::filesystem::path& path);

/// The start of a file, which may be one of /sys or /proc. It is empty if it cannot be read.
std::string start_of(const std::filesystem::path& file, std::size_t limit = 4096);

/// The notes that a program in helpers/ wrote. Each has four fields, padded with empty ones.
std::vector<std::vector<std::string>> read_notes(const std::filesystem::path& file);

}  // namespace clbench::setup
