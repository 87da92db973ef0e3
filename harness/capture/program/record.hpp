#pragma once

#include <functional>
#include <optional>
#include "harness/capture/program/calls_document.hpp"
#include "harness/capture/recording/spool.hpp"
#include "harness/run/drivers/worker_process.hpp"
#include "plans/trace/trace.hpp"

namespace clbench::recording {

struct RecordRequest {
  std::vector<std::string> command;
  std::filesystem::path file;
  std::optional<drivers::Driver> driver;  ///< empty for whichever the program would load
  Choices choices;
  drivers::ChildLimits limits;
  bool stdout_is_ours = false;  ///< The program's stdout then goes to stderr.
  /// If this is set, it is started in place of `command`, and its output is not shown.
  std::optional<supervisor::ProcessSpec> background;
  /// If this is set, it is shown the calls of a program that has long been in one, and may end it.
  std::function<bool(const trace::Trace&)> is_deadlocked;
};

/// Runs the program under the layer, and writes the file however that ends, Ctrl-C included. Throws
/// InputError if the file is no recording, the program cannot start, or its calls bypass the layer.
/// A recording that would be emptier than the file's is written beside it, and that throws too.
/// Returns the summary of its calls, if that is known without reading them back.
std::optional<CallsSummary> record_program(const RecordRequest& request);

}  // namespace clbench::recording
