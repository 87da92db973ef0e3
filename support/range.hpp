#pragma once

#include <fmt/format.h>

#include <optional>

#include "support/error.hpp"

namespace clbench {

/// A flag's value, or `usual` if it was not given. Throws InputError if it is out of range.
template <class Number>
Number within(const char* flag, std::optional<Number> given, Number usual, Number least,
              Number most) {
  if (!given) return usual;
  if (*given >= least && *given <= most) return *given;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", flag, least, most, *given));
}

}  // namespace clbench
