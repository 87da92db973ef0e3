#pragma once

// The timeline for Perfetto, in the JSON of Chrome's trace format.

#include <cstddef>
#include <filesystem>

#include "results/analysis/profile.hpp"

namespace clbench::profile {

/// Throws InputError unless the file can be written, and is absent, empty or an earlier timeline.
void require_trace_file_writable(const std::filesystem::path& file);

/// Joins the timelines that the workers left in `folder`, for the devices that have a time. It
/// writes nothing if none has.
void write_trace_file(const std::filesystem::path& file, const analysis::ProgramProfile& profile,
                      const std::filesystem::path& folder, std::size_t processes);

}  // namespace clbench::profile
