#pragma once

#include "harness/investigate/sequences/generator.hpp"

namespace clbench::sequences {

/// If the step chooses so, returns the call with one argument changed so that the model says that a
/// driver must refuse it.
std::optional<Call> refused_form(Generator& generator, const model::Model& model, const Call& call);

}  // namespace clbench::sequences
