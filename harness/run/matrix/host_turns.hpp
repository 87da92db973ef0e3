#pragma once

#include <filesystem>
#include "harness/run/jobs/task.hpp"
#include "support/descriptor.hpp"

namespace clbench::matrix {
/// Keeps runs that share a database from disturbing each other's timings.
class HostTurns {
 public:
  /// The database must be open for writing for as long as this lives.
  HostTurns(jobs::RunContext& context, const std::filesystem::path& database);

  /// Waits until no other run is timing, and holds others' timings off until the next call.
  void share();
  /// Waits until no other run is at work, and holds all others off until the next call.
  void take();

 private:
  void wait_for(int lock);

  jobs::RunContext& context_;
  Descriptor file_;
  bool warned_ = false;
};

}  // namespace clbench::matrix
