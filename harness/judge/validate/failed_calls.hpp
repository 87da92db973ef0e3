#pragma once

#include <optional>

#include "harness/judge/model/state.hpp"

namespace clbench::validate {

/// Explains a call that the driver refused, though the model found no rule that it breaks on every
/// device. The finding is certain only if the trace itself shows the cause. There is none for a
/// query whose failure is an answer, such as that a platform has no GPU.
std::optional<model::Finding> explain_failure(const model::State& state, const trace::Call& call,
                                              const model::Expectation& expected);

}  // namespace clbench::validate
