// Floats, only where the full profile fixes every bit: conversions in each rounding mode, and one
// sum or product. Whole numbers give no denormal, infinity or NaN, and one operation cannot be
// fused.

#include <fmt/format.h>
#include <bit>
#include <cmath>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

enum class Rounding { nearest, to_zero, up, down };
constexpr std::array rounding_suffixes{"_rte", "_rtz", "_rtp", "_rtn"};

/// Returns `number` / 2^`bits`, rounded.
Wide scaled_down(Wide number, int bits, Rounding rounding) {
  const Wide low = number >> bits;
  const Wide twice_rest = 2 * (number - (low << bits));
  const Wide unit = Wide{1} << bits;
  if (twice_rest == 0) return low;
  const bool up = rounding == Rounding::nearest
                      ? twice_rest > unit || (twice_rest == unit && (low & 1) != 0)
                      : rounding == Rounding::up || (rounding == Rounding::to_zero && number < 0);
  return up ? low + 1 : low;
}

/// Rounds a number of 32 bits at most to a float's 24.
std::int64_t in_float(Wide number, Rounding rounding) {
  const auto size = static_cast<std::uint64_t>(number < 0 ? -number : number);
  const int excess = std::max(0, static_cast<int>(std::bit_width(size)) - 24);
  return static_cast<std::int64_t>(scaled_down(number, excess, rounding) << excess);
}

}  // namespace

std::optional<Expression> through_float(GeneratorState& state, const Scope& scope, Type type,
                                        int depth) {
  const std::size_t form = state.draw(3);
  // Oclgrind 21.10 swaps up and down when it rounds a negative float to an integer.
  const Type whole{form != 0 && state.one_in(2) ? Scalar::i32 : Scalar::u32, type.lanes};
  const Expression a = expression(state, scope, whole, depth - 1);
  const Expression b = expression(state, scope, whole, depth - 1);
  const std::size_t mode = state.draw(rounding_suffixes.size());
  const auto rounding = static_cast<Rounding>(mode);
  const int bits = 1 + static_cast<int>(state.draw(12));
  if (!state.uses("floats")) return converted(mixed(a, b), type.scalar);

  const std::string to_float = "convert_float" + type.suffix();
  if (form == 0) {
    return converted(lanewise(whole,
                              fmt::format("convert_{}{}({}({}) * 0x1p-{}f)", whole.name(),
                                          rounding_suffixes[mode], to_float, a.text, bits),
                              {a},
                              [=](Wide x, Wide, Wide) {
                                return scaled_down(in_float(x, Rounding::nearest), bits, rounding);
                              }),
                     type.scalar);
  }
  return converted(
      lanewise(
          whole,
          fmt::format("as_{}({}{}({}) {} {}({}))", whole.name(), to_float, rounding_suffixes[mode],
                      a.text, form == 1 ? '+' : '*', to_float, b.text),
          {a, b},
          [=](Wide x, Wide y, Wide) {
            const auto left = static_cast<float>(in_float(x, rounding));
            const auto right = static_cast<float>(in_float(y, Rounding::nearest));
            return std::bit_cast<std::uint32_t>(form == 1 ? left + right : left * right);
          }),
      type.scalar);
}

}  // namespace clbench::generator
