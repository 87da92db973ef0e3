#pragma once

#include <filesystem>
#include <optional>
#include "harness/run/drivers/driver.hpp"
#include "results/failure.hpp"
#include "support/descriptor.hpp"

namespace clbench::drivers {
/// What Oclgrind finds in one child's kernels, which it never tells through the API.
class SimulatorLog {
 public:
  /// For any other driver, it does nothing.
  SimulatorLog(const Driver& driver, const std::filesystem::path& folder);

  /// `environment`, with what has Oclgrind look for races too, and write here.
  Properties directed_here(Properties environment) const;

  /// An `error`, if it has found anything.
  std::optional<Failure> finding(Phase phase) const;

 private:
  std::filesystem::path path_;
  Descriptor pipe_;
};

}  // namespace clbench::drivers
