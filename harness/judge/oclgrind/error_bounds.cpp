#include "harness/judge/oclgrind/error_bounds.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <utility>

namespace clbench::simulator {
namespace {

/// The bound of the half_ functions. The native_ ones have none, and are held to the same.
constexpr double coarse_ulps = 8192;

/// The geometric functions have the bound of four lanes. That of lgamma is not specified.
constexpr auto function_ulps =
    std::to_array<std::pair<std::string_view, double>>({{"acos", 4},
                                                        {"acosh", 4},
                                                        {"acospi", 5},
                                                        {"asin", 4},
                                                        {"asinh", 4},
                                                        {"asinpi", 5},
                                                        {"atan", 5},
                                                        {"atan2", 6},
                                                        {"atan2pi", 6},
                                                        {"atanh", 5},
                                                        {"atanpi", 5},
                                                        {"cbrt", 2},
                                                        {"cos", 4},
                                                        {"cosh", 4},
                                                        {"cospi", 4},
                                                        {"cross", 0},
                                                        {"degrees", 2},
                                                        {"distance", 10.5},
                                                        {"divide", 2.5},
                                                        {"dot", 0},
                                                        {"erf", 16},
                                                        {"erfc", 16},
                                                        {"exp", 3},
                                                        {"exp10", 3},
                                                        {"exp2", 3},
                                                        {"expm1", 3},
                                                        {"hypot", 4},
                                                        {"length", 4.75},
                                                        {"lgamma", coarse_ulps},
                                                        {"lgamma_r", coarse_ulps},
                                                        {"log", 3},
                                                        {"log10", 3},
                                                        {"log1p", 2},
                                                        {"log2", 3},
                                                        {"mix", 0},
                                                        {"normalize", 6},
                                                        {"pow", 16},
                                                        {"pown", 16},
                                                        {"powr", 16},
                                                        {"radians", 2},
                                                        {"recip", 2.5},
                                                        {"rootn", 16},
                                                        {"rsqrt", 2},
                                                        {"sin", 4},
                                                        {"sincos", 4},
                                                        {"sinh", 4},
                                                        {"sinpi", 4},
                                                        {"smoothstep", 0},
                                                        {"sqrt", 3},
                                                        {"tan", 5},
                                                        {"tanh", 5},
                                                        {"tanpi", 6},
                                                        {"tgamma", 16}});

/// Returns the function's name without native_, half_ or fast_.
Builtin plain_form(Builtin builtin) {
  for (const std::string_view prefix : {"native_", "half_", "fast_"}) {
    if (builtin.name.starts_with(prefix)) builtin.name.remove_prefix(prefix.size());
  }
  return builtin;
}

std::optional<double> ulps_of(const Builtin& plain) {
  const auto* found = std::ranges::lower_bound(function_ulps, plain.name, {},
                                               [](const auto& entry) { return entry.first; });
  if (found == function_ulps.end() || found->first != plain.name) return std::nullopt;
  return found->second;
}

double largest_argument(const Executed& call) {
  double largest = 0;
  for (unsigned index = 0; index < 2; ++index) {
    for (unsigned lane = 0; lane < call.operand(index).num; ++lane)
      largest = std::max(largest, std::abs(call.real(index, lane)));
  }
  return largest;
}

/// The bounds that the specification states as absolute errors.
double absolute_error(const Executed& call, const Builtin& plain, unsigned lane) {
  const double epsilon = ulp_of(1, call.result.size);
  if (plain.is({"dot", "cross"})) {
    const double terms = plain.name == "dot" ? 2.0 * call.operand(0).num - 1 : 3;
    return largest_argument(call) * largest_argument(call) * terms * epsilon;
  }
  // The stated 0.001 is for arguments near 1. Larger ones lose what the formula loses.
  if (plain.name == "mix")
    return std::max(call.result.size == 4 ? 1e-3 / 4 : 0,
                    8 * epsilon * (std::abs(call.real(0, lane)) + std::abs(call.real(1, lane))) *
                        (1 + std::abs(call.real(2, lane))));
  if (plain.name == "smoothstep") return 1e-5;
  return plain.is({"lgamma", "lgamma_r"}) ? coarse_ulps * epsilon : 0;
}

/// The bound of a native_, half_ or fast_ function, or of any function under relaxed math.
ErrorBound coarse_bound(const Executed& call, const Builtin& plain, unsigned lane, bool is_named) {
  const double x = call.real(0, lane);
  const double result = call.result.getFloat(lane);
  ErrorBound bound{coarse_ulps, absolute_error(call, plain, lane),
                   !std::isfinite(x) || !std::isfinite(result)};
  if (plain.is({"sin", "cos", "sincos", "tan", "sinpi", "cospi", "tanpi"})) {
    // A quick reduction of the argument loses its last bits.
    const double slope = plain.is({"tan", "tanpi"}) ? 1 + result * result : 1;
    bound.ulps = 0;
    bound.absolute = slope * (0x1p-11 + std::abs(x) * 0x1p-20);
    bound.is_open |= std::abs(x) > 0x1p16;
  } else if (plain.is({"log", "log2", "log10"})) {
    bound = is_named ? ErrorBound{coarse_ulps, 0x1p-14, bound.is_open}
                     : ErrorBound{3, 0x1p-21, bound.is_open};
  } else if (plain.is({"exp", "exp2", "exp10"}) && !is_named) {
    bound.ulps = 3 + 8 * std::abs(x);
  } else if (plain.is({"expm1", "log1p", "sinh", "tanh", "asinh", "acosh", "atanh"})) {
    bound.absolute = 0x1p-19;  // Their derived forms cancel near zero.
  } else if (plain.name == "divide") {
    const double divisor = std::abs(call.real(1, lane));
    bound.is_open |= divisor > 0x1p62 || divisor < 0x1p-62;
  } else if (plain.is({"length", "distance", "normalize"})) {
    const double size = plain.name == "normalize" ? std::abs(x) : result;
    bound.is_open |= size > 0x1p62 || (plain.name != "normalize" && size != 0 && size < 0x1p-62);
  } else if (plain.is({"pow", "pown", "powr", "rootn"})) {
    bound.is_open |= x == 0 && result != 0;
  }
  // These functions may treat a denormal as zero on any device.
  bound.absolute += std::abs(result) < 2 * FLT_MIN && x != 0 ? FLT_MIN : 0;
  bound.is_open |= is_named && x != 0 && std::abs(x) < FLT_MIN;
  return bound;
}

}  // namespace

double ulp_of(double value, unsigned bytes) {
  const int exponent = value == 0 || !std::isfinite(value) ? -2000 : std::ilogb(value);
  return bytes == 4 ? std::ldexp(1, std::max(exponent, -126) - 23)
                    : std::ldexp(1, std::max(exponent, -1022) - 52);
}

bool is_inexact_function(const Builtin& builtin) {
  return builtin.takes_reals() && ulps_of(plain_form(builtin));
}

std::optional<ErrorBound> error_bound(const Executed& call, unsigned lane,
                                      const FloatingPointRules& rules) {
  const Builtin plain = plain_form(call.builtin);
  const auto ulps = ulps_of(plain);
  if (!ulps) return std::nullopt;
  const bool is_named = plain.name != call.builtin.name;
  const bool is_float = call.result.size == 4;
  if (!is_named && plain.name == "sqrt" && !rules.relaxed && (!is_float || rules.exact_division))
    return std::nullopt;
  const bool stays_close = plain.is({"sqrt", "rsqrt", "dot", "cross", "mix", "smoothstep", "hypot",
                                     "length", "distance", "normalize", "degrees", "radians"});
  if (is_named || (rules.relaxed && is_float && !stays_close))
    return coarse_bound(call, plain, lane, is_named);
  return ErrorBound{*ulps, absolute_error(call, plain, lane)};
}

}  // namespace clbench::simulator
