#pragma once

#include <string>
#include <string_view>

#include "plans/scalar.hpp"

namespace clbench::repro {

/// Any bytes as a C string that reads like the text, with a literal for each line.
std::string c_text(std::string_view text);

/// Bytes as a C string of hexadecimal escapes, over several lines if there are many.
std::string c_bytes(const Bytes& bytes);

/// A C expression for exactly this double.
std::string c_double(double number);

/// A C expression for exactly the number that `memory` holds, once it is cast to `type`.
std::string c_number(Scalar type, const Bytes& memory);

}  // namespace clbench::repro
