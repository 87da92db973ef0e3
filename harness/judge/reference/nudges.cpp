#include "harness/judge/reference/nudges.hpp"

#include <fmt/format.h>
#include <cmath>
#include <cstring>
#include <set>
#include "plans/build_options.hpp"
#include "plans/tokens.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::referee {
namespace {

// OpenCL 3.0, section 7.4: the least exact functions may be off by 16 ulp, and the half_ ones by
// 8,192. The native_ ones have no bound; those of real devices are within that one.
constexpr double nudge_ulps = 32;
constexpr double native_share = 0x1p-10;

constexpr std::string_view inexact_functions =
    "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi erf "
    "erfc exp exp2 exp10 expm1 hypot lgamma "
    "log log2 log10 log1p pow pown powr rootn rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi "
    "tgamma dot cross length distance normalize mix smoothstep degrees radians";

int sign_at(std::uint64_t place, Nudge nudge) {
  return (random_bits(nudge.thorough ? 1 : 0, place) & 1) != 0 ? nudge.sign : -nudge.sign;
}

double moved(Scalar type, double value, int sign, double ulps, Nudge nudge) {
  if (value == 0 || !std::isfinite(value) || (!nudge.thorough && value == std::trunc(value)))
    return value;
  // A half has so few bits that its own rounding is the larger part of any error.
  return value + sign * (type == Scalar::f16 ? 2 : ulps) * ulp_at(type, value);
}

void nudge_numbers(Bytes& memory, const Layout& layout, double ulps, Nudge nudge,
                   std::uint64_t seed) {
  layout.for_each(0, memory.size(), [&](std::size_t at, Scalar type) {
    if (!is_floating(type)) return;
    const double value = number_at(type, &memory[at]);
    const double other = moved(type, value, sign_at(seed + at, nudge), ulps, nudge);
    const Bytes bytes = bytes_as(type, other);
    // A denormal is more likely an integer in a union.
    if (std::isfinite(number_at(type, bytes.data())) &&
        std::abs(other - value) < std::abs(value) / 64)
      std::ranges::copy(bytes, &memory[at]);
  });
}

std::string nudged_literal(std::string_view text, std::size_t place, const Traits& traits,
                           Nudge nudge) {
  std::string whole(text);
  char* end = nullptr;
  const double value = std::strtod(whole.c_str(), &end);
  const std::string_view suffix = end;
  const bool is_real =
      text.find_first_of(text.starts_with("0x") || text.starts_with("0X") ? "pP" : ".eE") !=
      std::string_view::npos;
  if (!is_real || !(suffix.empty() || suffix == "f" || suffix == "F")) return whole;
  const Scalar type = suffix.empty() && traits.doubles ? Scalar::f64 : Scalar::f32;
  const double other = moved(type, value, sign_at(place, nudge), nudge_ulps, nudge);
  return other == value || std::abs(other) > 1e38 ? whole : fmt::format("{:.17e}{}", other, suffix);
}

/// A macro that stands in for a function, if it is one whose results may vary.
std::string stand_in(std::string_view name, const Traits& traits, Nudge nudge) {
  const bool native =
      name.starts_with("native_") || name.starts_with("half_") || name.starts_with("fast_");
  const std::string_view plain = native ? name.substr(name.find('_') + 1) : name;
  const auto inexact = split(inexact_functions, " ");
  if (std::ranges::count(inexact, plain) == 0 &&
      !(native && (plain == "divide" || plain == "recip")))
    return {};
  const int sign = sign_at(hash64(name), nudge);
  // Near their zeros, the quick forms of these bound only their absolute error.
  const bool absolute = plain.starts_with("sin") || plain == "cos" || plain.starts_with("log");
  const std::string change =
      native || traits.relaxed
          ? fmt::format("(v_{}) * ({:a}f)", absolute ? " * 0 + 1 + fabs(v_)" : "",
                        sign * native_share)
          : fmt::format("(nextafter(v_, v_ + v_) - v_) * ({})",
                        sign * static_cast<int>(nudge_ulps));
  return fmt::format(
      "#define {0}(...) ({{ __auto_type v_ = {0}(__VA_ARGS__); isfinite(v_) ? v_ + "
      "(__typeof__(v_))({1}) : v_; }})\n",
      name, change);
}

std::string nudged_source(std::string_view source, const Traits& traits, Nudge nudge) {
  std::string text;
  std::set<std::string_view> called;
  std::set<std::string_view> declared;
  const char* copied = source.data();
  const std::vector<Token> tokens = tokens_of(source);
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (!token.in_directive) depth += int{token.text == "{"} - int{token.text == "}"};
    if (token.kind == Token::Kind::word)
      (depth > 0 || token.in_directive ? called : declared).insert(token.text);
    if (token.kind != Token::Kind::number) continue;
    text.append(copied, token.text.data()).append(nudged_literal(token.text, at, traits, nudge));
    copied = token.text.data() + token.text.size();
  }
  text.append(copied, source.data() + source.size());
  std::string head = nudge.thorough ? "#pragma OPENCL FP_CONTRACT OFF\n" : "";
  if (!declared.contains("mad"))
    head += nudge.thorough ? "#define mad(a, b, c) ((a) * (b) + (c))\n" : "#define mad fma\n";
  for (const std::string_view name : called)
    head += declared.contains(name) ? "" : stand_in(name, traits, nudge);
  return head + "#line 1\n" + text;
}

}  // namespace

Plan nudged(Plan plan, const Layouts& layouts, const Traits& traits, Nudge nudge) {
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const Layout& layout = layouts.buffers.at(i);
    if (std::ranges::none_of(layout.fields, is_floating, &Field::type)) continue;
    Bytes memory = initial_bytes(plan.buffers[i]);
    nudge_numbers(memory, layout, nudge_ulps, nudge, i << 40);
    plan.buffers[i].contents = snapshot_of(memory);
  }
  for (const auto& [index, layout] : layouts.values) {
    nudge_numbers(std::get<Value>(std::get<Launch>(plan.steps.at(0)).arguments.at(index)).bytes,
                  layout, nudge_ulps, nudge, index << 20);
  }
  for (Program* source : sources_of(plan.programs.at(0))) {
    if (source->is_spirv) continue;
    source->source = nudged_source(source->source, traits, nudge);
    source->options += " -w";
  }
  return plan;
}

}  // namespace clbench::referee
