#pragma once

#include <filesystem>
#include <optional>
#include "harness/run/drivers/driver.hpp"
#include "results/failure.hpp"
#include "support/descriptor.hpp"

namespace clbench::drivers {

/// Collects what Oclgrind finds in one child's kernels, which it never tells through the API.
class SimulatorLog {
 public:
  /// The log does nothing for another driver, nor for the reference, whose plugin reports instead.
  SimulatorLog(const Driver& driver, const std::filesystem::path& folder);

  /// Returns `environment` with the variables that make Oclgrind look for races and write here.
  Properties directed_here(Properties environment) const;

  /// Returns an `error` if Oclgrind has found anything.
  std::optional<Failure> finding(Phase phase) const;

 private:
  std::filesystem::path path_;
  Descriptor pipe_;
};

}  // namespace clbench::drivers
