#pragma once

#include <sys/types.h>

#include "harness/run/supervisor/process.hpp"

namespace clbench::supervisor {

/// The child's ends of its pipes. `channel` is -1 for none.
struct ChildEnds {
  int out = -1;
  int err = -1;
  int channel = -1;
};

/// Starts the process in a session of its own. If it is to be traced and may be, it stops at its
/// first instruction. The calling thread must reap it. Throws InputError if it cannot start,
/// and std::system_error if the host has no process or descriptor to spare.
pid_t spawn(const ProcessSpec& spec, ChildEnds ends, bool traced);

}  // namespace clbench::supervisor
