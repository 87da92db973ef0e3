#pragma once

#include <optional>
#include "harness/capture/recording/spool.hpp"
#include "harness/run/drivers/worker_process.hpp"

namespace clbench::recording {

struct RecordRequest {
  std::vector<std::string> command;
  std::filesystem::path file;
  std::optional<drivers::Driver> driver;  ///< empty for whichever the program would load
  Choices choices;
  drivers::ChildLimits limits;
  bool stdout_is_ours = false;  ///< The program's stdout then goes to stderr.
};

/// Runs the program under the layer, and writes the file however that ends, Ctrl-C included. Throws
/// InputError if the file is no recording, the program cannot start, or its calls bypass the layer.
/// A recording that would be emptier than the file's is written beside it, and that throws too.
void record_program(const RecordRequest& request);

}  // namespace clbench::recording
