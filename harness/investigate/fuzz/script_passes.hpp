#pragma once

#include "harness/investigate/sequences/sequence.hpp"
#include "harness/investigate/shrink/reducer.hpp"

namespace clbench::fuzz {

/// Returns the passes that remove a script's steps, and make its commands and choices the plain
/// ones. With `tries_alternatives`, a choice that cannot be the plain one becomes the first of its
/// list that will do, so that the forms of one bug end as one.
shrink::Passes<sequences::Script> script_passes(bool tries_alternatives);

/// Returns a text that only equal scripts share.
std::string script_identity(const sequences::Script& script);

}  // namespace clbench::fuzz
