#pragma once

#include "harness/judge/oclgrind/call.hpp"

namespace clbench::simulator {

/// Puts right the results that Oclgrind 21.10 gets wrong. As the referee, it would otherwise blame
/// a driver that gets them right.
void correct(const Executed& executed);

}  // namespace clbench::simulator
