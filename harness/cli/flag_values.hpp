#pragma once

#include <fmt/core.h>

#include <optional>

#include "harness/drivers/worker_process.hpp"

namespace clbench {

/// A flag's value, or `usual` if it was not given. Throws InputError if it is out of range.
template <class Number>
Number within(const char* flag, std::optional<Number> given, Number usual, Number least,
              Number most) {
  if (!given) return usual;
  if (*given >= least && *given <= most) return *given;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", flag, least, most, *given));
}

inline Seconds timeout_from(std::optional<double> given) {
  return Seconds(within("--timeout", given, ChildLimits().timeout.count(), 0.001, 1e7));
}

}  // namespace clbench
