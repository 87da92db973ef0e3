#pragma once

#include <optional>
#include <string>

#include "harness/capture/program/record.hpp"
#include "harness/cli/subcommand.hpp"

namespace clbench::cli {

/// The flags of the subcommands that record a program.
struct RecordArguments {
  recording::RecordRequest request;
  std::string file;
  std::string driver;
  std::optional<int> launches;
  std::optional<double> megabytes;
  std::optional<double> timeout;
  bool no_trace = false;
};

/// Throws InputError for a value that is out of range, or a driver that is unknown or unusable.
recording::RecordRequest record_request(const Invocation& invocation,
                                        const RecordArguments& arguments);

}  // namespace clbench::cli
