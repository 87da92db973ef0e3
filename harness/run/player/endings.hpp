#pragma once

// The ways in which a replay ends early, in the words of its row.

#include <exception>
#include <string>

#include "harness/judge/model/expectation.hpp"
#include "results/failure.hpp"

namespace clbench::player {

struct Ending : std::exception {
  explicit Ending(Failure ending) : failure(std::move(ending)) {}
  const char* what() const noexcept override { return failure.detail.c_str(); }
  Failure failure;
};

/// The target cannot go on from `call`, which is nobody's fault.
Ending skip_at(const trace::Call& call, std::string_view reason);
Ending drivers_fault(const model::Deviation& deviation);
Ending programs_fault(std::string_view words);

/// The position of the call whose failure the recorded program gave up at, if it did: after that it
/// only asked, waited and released. A thread that then crashed or hung inside a call did not give
/// up.
std::optional<std::size_t> fatal_call(const trace::Trace& trace);

}  // namespace clbench::player
