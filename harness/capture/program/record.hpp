#pragma once

#include <optional>
#include "harness/capture/recording/spool.hpp"
#include "harness/run/drivers/worker_process.hpp"

namespace clbench::record {

struct Request {
  std::vector<std::string> command;
  std::filesystem::path file;
  std::optional<drivers::Driver> driver;  ///< empty for whichever the program would load
  recording::Choices choices;
  drivers::ChildLimits limits;
  bool stdout_is_ours = false;  ///< so the program's goes to stderr
};

/// Runs the program under the layer, and writes the file however that ends, Ctrl-C included. Throws
/// InputError, and writes none, if the program cannot start or its loader has no layers.
void record_program(const Request& request);

}  // namespace clbench::record
