// What the specification leaves open about reading and writing images.
#pragma once

#include <functional>
#include "harness/judge/oclgrind/call.hpp"

namespace clbench::simulator {

/// Oclgrind filters around the wrong pixels when a sampler has no addressing mode.
void correct_image_read(const Executed& call);

/// Returns why a call of read_image or write_image has no defined result, or null if it has one.
const char* undefined_image_access(const Executed& call);

/// Moves the result of read_image as a sampler of limited precision may. `random` gives numbers
/// between -1 and 1. Returns false if the read is of integers, and exact.
bool perturb_image_read(const Executed& call, const std::function<double()>& random);

}  // namespace clbench::simulator
