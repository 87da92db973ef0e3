// Operators and built-in functions that work on each lane alone (OpenCL 1.2, 6.3 and 6.12.3).

#include <fmt/format.h>
#include <algorithm>
#include <bit>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

__extension__ using UnsignedWide = unsigned __int128;

enum class Domain {
  any,
  wrapping,  ///< it could overflow a signed type, so it works on the unsigned one
  promoted,  ///< as `wrapping`, and `{one} *` keeps a narrow scalar from becoming an `int`
  uint_only,
  not_long,  ///< Oclgrind 21.10 gets it wrong for a negative `long`, and so cannot referee it
};

struct Operands {
  Type type;
  Wide a, b, c;

  std::uint64_t bits_of_a() const {
    return static_cast<std::uint64_t>(type.as_unsigned().wrapped(a));
  }
  unsigned count() const { return static_cast<unsigned>(b & (type.bits() - 1)); }
  /// Returns the product modulo 2^128.
  UnsignedWide product() const { return static_cast<UnsignedWide>(a) * b; }
  Wide high_half() const { return type.wrapped(static_cast<Wide>(product() >> type.bits())); }
  Wide low_half() const { return type.wrapped(static_cast<Wide>(product())); }
  Wide divisor() const { return (b & type.most()) | 1; }
  Wide truth(bool holds) const { return holds ? (type.lanes == 1 ? 1 : -1) : 0; }
  bool selects() const { return type.lanes == 1 ? c != 0 : type.as_signed().wrapped(c) < 0; }
};

struct Operation {
  std::string_view name;  ///< the construct; empty for what every kernel has
  std::size_t weight;
  /// `{T}` is the type, and `{as}` gives a signed vector's bits that type.
  const char* pattern;
  Domain domain;
  Wide (*lane)(const Operands&);
};

Wide saturated_mad(const Operands& o) {
  if (o.type.is_signed()) return o.type.saturated(o.a * o.b + o.c);
  return static_cast<Wide>(std::min<UnsignedWide>(o.product() + o.c, o.type.most()));
}

Wide rotated(const Operands& o) {
  const UnsignedWide shifted = static_cast<UnsignedWide>(o.bits_of_a()) << o.count();
  return static_cast<Wide>(shifted | (shifted >> o.type.bits()));
}

using O = const Operands&;
using enum Domain;

constexpr Operation operators[] = {
    {"", 2, "{a} + {b}", wrapping, [](O o) { return o.a + o.b; }},
    {"subtraction", 2, "{a} - {b}", wrapping, [](O o) { return o.a - o.b; }},
    {"subtraction", 1, "-{a}", wrapping, [](O o) { return -o.a; }},
    {"multiplication", 3, "{one}{a} * {b}", promoted, [](O o) { return o.low_half(); }},
    {"bitwise operators", 1, "{a} ^ {b}", any, [](O o) { return o.a ^ o.b; }},
    {"bitwise operators", 1, "{a} & {b}", any, [](O o) { return o.a & o.b; }},
    {"bitwise operators", 1, "{a} | ~{b}", any, [](O o) { return o.a | ~o.b; }},
    {"shifts", 2, "{a} >> {count}", any, [](O o) { return o.a >> o.count(); }},
    {"shifts", 2, "{a} << {count}", wrapping, [](O o) { return o.a << o.count(); }},
    {"division", 1, "{a} / {divisor}", any, [](O o) { return o.a / o.divisor(); }},
    {"division", 1, "{a} % {divisor}", any, [](O o) { return o.a % o.divisor(); }},
    {"comparisons", 1, "{as}({a} < {b})", any, [](O o) { return o.truth(o.a < o.b); }},
    {"comparisons", 1, "{as}({a} >= {b})", any, [](O o) { return o.truth(o.a >= o.b); }},
    {"comparisons", 1, "{as}(({a} != {b}) {and} ({b} > {c}))", any,
     [](O o) { return o.truth(o.a != o.b && o.b > o.c); }},
    {"the ?: operator", 2, "{c} > {b} ? {a} : {b}", any, [](O o) { return o.c > o.b ? o.a : o.b; }},
};

constexpr Operation built_ins[] = {
    {"min", 1, "min({a}, {b})", any, [](O o) { return std::min(o.a, o.b); }},
    {"max", 1, "max({a}, {b})", any, [](O o) { return std::max(o.a, o.b); }},
    {"clamp", 1, "clamp({a}, {quarter}, ({T})({b} | {quarter}))", wrapping,
     [](O o) { return std::clamp(o.a, o.type.most() / 4, o.b | (o.type.most() / 4)); }},
    {"abs_diff", 1, "as_{T}(abs_diff({a}, {b}))", any,
     [](O o) { return o.a > o.b ? o.a - o.b : o.b - o.a; }},
    {"abs", 1, "as_{T}(abs({a}))", any, [](O o) { return o.a < 0 ? -o.a : o.a; }},
    {"add_sat", 1, "add_sat({a}, {b})", any, [](O o) { return o.type.saturated(o.a + o.b); }},
    {"sub_sat", 1, "sub_sat({a}, {b})", not_long, [](O o) { return o.type.saturated(o.a - o.b); }},
    {"hadd", 1, "hadd({a}, {b})", any, [](O o) { return (o.a + o.b) >> 1; }},
    {"rhadd", 1, "rhadd({a}, {b})", any, [](O o) { return (o.a + o.b + 1) >> 1; }},
    {"clz", 1, "clz({a})", any,
     [](O o) -> Wide { return std::countl_zero(o.bits_of_a()) - (64 - o.type.bits()); }},
    {"popcount", 1, "popcount({a})", any, [](O o) -> Wide { return std::popcount(o.bits_of_a()); }},
    {"mul_hi", 1, "mul_hi({a}, {b})", any, [](O o) { return o.high_half(); }},
    {"mad_hi", 1, "mad_hi({a}, {b}, {c})", wrapping, [](O o) { return o.high_half() + o.c; }},
    {"mad_sat", 1, "mad_sat({a}, {b}, {c})", not_long, saturated_mad},
    {"rotate", 1, "rotate({a}, {b})", any, rotated},
    {"mul24", 1, "mul24({a} & 0xfffffu, {b} & 0xfffu)", uint_only,
     [](O o) { return (o.a & 0xfffff) * (o.b & 0xfff); }},
    {"mad24", 1, "mad24({a} & 0xfffu, {b} & 0xfffffu, {c})", uint_only,
     [](O o) { return (o.a & 0xfff) * (o.b & 0xfffff) + o.c; }},
    {"select", 1, "select({a}, {b}, {c})", any, [](O o) { return o.selects() ? o.b : o.a; }},
    {"bitselect", 1, "bitselect({a}, {b}, {c})", any,
     [](O o) { return (o.a & ~o.c) | (o.b & o.c); }},
};

std::size_t arity_of(std::string_view pattern) {
  const auto has = [&](const char* field) { return pattern.find(field) != pattern.npos; };
  return has("{c}") ? 3 : has("{b}") || has("{count}") || has("{divisor}") ? 2 : 1;
}

std::string spelled(const Operation& operation, Type type, std::vector<Expression> operands) {
  operands.resize(3);
  const std::string& b = operands[1].text;
  const auto number = [&](Wide each) { return literal(type, each).text; };
  // OpenCL C takes a shift's count modulo the width, but that of a narrow scalar is an int's.
  const std::string count = type.is_promoted() ? fmt::format("({} & {})", b, type.bits() - 1) : b;
  const std::string positive =
      type.is_signed() ? fmt::format("({} & {})", b, number(type.most())) : b;
  return fmt::format(
      fmt::runtime(operation.pattern), fmt::arg("a", operands[0].text), fmt::arg("b", b),
      fmt::arg("c", operands[2].text), fmt::arg("T", type.name()), fmt::arg("count", count),
      fmt::arg("divisor", fmt::format("({} | {})", positive, number(1))),
      fmt::arg("as", type.lanes == 1 ? "(" + type.name() + ")" : "as_" + type.name()),
      // Clang 14, and so Oclgrind, folds && of constant vectors to 1 where it should give -1.
      fmt::arg("and", type.lanes == 1 ? "&&" : "&"),
      fmt::arg("one", type.is_promoted() ? "1u * " : ""),
      fmt::arg("quarter", number(type.most() / 4)));
}

Expression applied(GeneratorState& state, const Scope& scope, const Operation& operation,
                   Type wanted, int depth, bool is_infix) {
  const Type type = operation.domain == any || (operation.domain == not_long && wanted.bits() < 64)
                        ? wanted
                    : operation.domain == uint_only ? uint_type.with_lanes(wanted.lanes)
                                                    : wanted.as_unsigned();
  std::vector<Expression> operands(arity_of(operation.pattern));
  for (Expression& operand : operands) operand = expression(state, scope, type, depth - 1);
  if (!state.uses(operation.name)) {
    for (std::size_t i = 1; i < operands.size(); ++i) operands[0] = mixed(operands[0], operands[i]);
    return converted(operands[0], wanted.scalar);
  }
  const std::string text = spelled(operation, type, operands);
  return converted(lanewise(type, is_infix ? enclosed(type, text) : text, std::move(operands),
                            [type, lane = operation.lane](Wide a, Wide b, Wide c) {
                              return lane({type, a, b, c});
                            }),
                   wanted.scalar);
}

}  // namespace

std::optional<Expression> operator_call(GeneratorState& state, const Scope& scope, Type type,
                                        int depth) {
  return applied(state, scope, state.weighted_choice(operators), type, depth, true);
}

std::optional<Expression> built_in_call(GeneratorState& state, const Scope& scope, Type type,
                                        int depth) {
  return applied(state, scope, state.weighted_choice(built_ins), type, depth, false);
}

}  // namespace clbench::generator
