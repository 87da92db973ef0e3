#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/judge/setup/facts.hpp"
#include "harness/run/supervisor/process.hpp"
#include "harness/run/supervisor/supervisor.hpp"

namespace clbench::setup {

/// Starts load tests, each in a process of its own. A copy with another environment tries a cure.
struct LoadTester {
  supervisor::Supervisor& supervisor;
  Properties environment;
  std::filesystem::path folder;
  Seconds timeout;
  bool run_kernels = true;
  bool new_kernels = false;  ///< Each test compiles a kernel that no cache holds.

  /// Lists what a libOpenCL offers. It may be given by its name alone.
  LoadTest test_loader(const std::string& loader) const;
  /// Loads the drivers into one process, with no loader.
  LoadTest test_drivers(const std::vector<std::string>& libraries) const;
};

/// Has the dynamic linker of each process write its log to `folder`/linker.PID.
void ask_for_linker_logs(Properties& environment, const std::filesystem::path& folder);

/// The log in such a file. It is empty if there is no file.
LinkerLog read_linker_log(const std::filesystem::path& file);

/// The path of a helper that is installed with bench. Throws InputError if it is absent.
std::filesystem::path helper_path(const std::string& name);

}  // namespace clbench::setup
