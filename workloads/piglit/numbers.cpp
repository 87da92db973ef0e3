#include "workloads/piglit/numbers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>

namespace clbench::workloads::piglit {
namespace {

Bytes parse_integer(const Word& word, Scalar type) {
  std::string_view digits = word.text;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  if (hexadecimal) digits.remove_prefix(2);

  std::uint64_t magnitude = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, magnitude, hexadecimal ? 16 : 10);
  if (error == std::errc::invalid_argument || end != last) {
    throw LineError(word.line,
                    fmt::format("{} is not a value of type {}", cited(word.text), c_name_of(type)));
  }
  if (!hexadecimal && digits.starts_with('0') && magnitude > 7) {
    throw LineError(word.line, cited(word.text) + " could be octal; drop the leading zero");
  }
  if (error != std::errc{}) throw LineError(word.line, cited(word.text) + " does not fit 64 bits");
  const std::uint64_t bits = negative ? 0 - magnitude : magnitude;
  if (size_of(type) == 1) return bytes_of(static_cast<std::uint8_t>(bits));
  if (size_of(type) == 2) return bytes_of(static_cast<std::uint16_t>(bits));
  if (size_of(type) == 4) return bytes_of(static_cast<std::uint32_t>(bits));
  return bytes_of(bits);
}

}  // namespace

double parse_real(const Word& word) {
  const std::string text(word.text);
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || end != text.c_str() + text.size()) {
    throw LineError(word.line, cited(text) + " is not a number");
  }
  return number;
}

Bytes parse_scalar(const Word& word, Scalar type) {
  return is_floating(type) ? bytes_as(type, parse_real(word)) : parse_integer(word, type);
}

}  // namespace clbench::workloads::piglit
