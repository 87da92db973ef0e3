#include "harness/investigate/repro/c_literals.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clbench::repro {

std::string c_text(std::string_view text) {
  std::string literal = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto letter = static_cast<unsigned char>(text[i]);
    const bool trigraph = letter == '?' && literal.back() == '?';
    if (letter == '\n') {
      literal += i + 1 < text.size() ? "\\n\"\n    \"" : "\\n";
    } else if (letter < ' ' || letter > '~') {
      literal += fmt::format("\\{:03o}", letter);
    } else {
      if (letter == '"' || letter == '\\' || trigraph) literal += '\\';
      literal += text[i];
    }
  }
  return literal + '"';
}

std::string c_bytes(const Bytes& bytes) {
  constexpr std::size_t bytes_per_line = 16;
  std::string literal = "\"";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0 && i % bytes_per_line == 0) literal += "\"\n        \"";
    literal += fmt::format("\\x{:02x}", bytes[i]);
  }
  return literal + '"';
}

std::string c_double(double number) {
  if (std::isnan(number)) return "NAN";
  if (std::isinf(number)) return number < 0 ? "-INFINITY" : "INFINITY";
  const std::string digits = fmt::to_string(number);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string c_number(Scalar type, const Bytes& memory) {
  if (is_floating(type)) return c_double(static_cast<double>(number_at(type, memory.data())));
  const std::string digits = number_text(type, memory.data());
  // Unsigned, since the least long has no literal of its own type.
  return digits + "ULL";
}

}  // namespace clbench::repro
