#pragma once

// What `bench record` and `bench show` say of a recording's calls.

#include <ostream>
#include <string_view>

#include "harness/capture/recording/file.hpp"
#include "results/report/document.hpp"

namespace clbench::recording {

struct CallsSummary {
  std::uint64_t calls = 0;
  std::uint64_t left_out = 0;
  std::vector<std::string> warnings;  ///< whole sentences
};

CallsSummary summarise_calls(const RecordingFile& recording);

void add_calls(report::Document& document, const CallsSummary& summary);

/// Prints each call on a line, as "text" or "markdown", or as "json". Throws InputError if the file
/// has no trace.
void print_calls(std::ostream& out, const std::filesystem::path& file, std::string_view format);

}  // namespace clbench::recording
