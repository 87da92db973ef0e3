#pragma once

#include <sys/types.h>

#include <vector>

#include "harness/run/supervisor/process.hpp"

namespace clbench::supervisor {

/// The descriptors that a child gets, and what else it inherits.
struct ChildEnds {
  int out = -1;
  int err = -1;
  int channel = -1;            ///< -1 for none
  std::vector<int> inherited;  ///< further descriptors, which keep their numbers
  bool ignores_sigchld = false;
};

/// Starts the process, in a session of its own unless it is to run in the foreground. If it is to
/// be traced and may be, it stops at its first instruction. The calling thread must reap it. Throws
/// InputError if it cannot start, and std::system_error if the host has no process or descriptor
/// to spare.
pid_t spawn(const ProcessSpec& spec, const ChildEnds& ends, bool traced);

}  // namespace clbench::supervisor
