// Leaves, conversions, and what moves values between lanes.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <bit>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

using Made = std::optional<Expression>;

Expression any_literal(GeneratorState& state, Type type) {
  if (type.lanes > 4 || state.one_in(2)) return literal(type, state.any_number(type));
  Lanes lanes{};
  for (unsigned lane = 0; lane < type.lanes; ++lane) lanes[lane] = state.any_number(type);
  return literal(type, lanes);
}

Expression leaf(GeneratorState& state, const Scope& scope, Type type) {
  if (state.one_in(6)) return any_literal(state, type);
  Variable variable = state.one_of(scope.variables);
  // Most reads are of what the kernel has computed, and need no conversion.
  for (int tries = 0; tries < 2 && !(variable.writable && variable.type == type); ++tries)
    variable = state.one_of(scope.variables);
  return converted(swizzled(state, lvalue_in(state, scope, variable).read(), type.lanes),
                   type.scalar);
}

Expression picked(const Expression& from, const std::vector<unsigned>& picks, std::string text) {
  return {from.type.with_lanes(static_cast<unsigned>(picks.size())), std::move(text),
          [picks, value = from.value](WorkItem& item) {
            const Lanes all = value(item);
            Lanes result{};
            for (std::size_t lane = 0; lane < picks.size(); ++lane) result[lane] = all[picks[lane]];
            return result;
          }};
}

Made other_type(GeneratorState& state, const Scope& scope, Type type, int depth) {
  const Expression from = expression(state, scope, state.any_type(), depth - 1);
  return converted(swizzled(state, from, type.lanes), type.scalar);
}

Made saturation(GeneratorState& state, const Scope& scope, Type type, int depth) {
  const Expression from =
      expression(state, scope, state.any_type().with_lanes(type.lanes), depth - 1);
  if (!state.uses("saturating conversions")) return converted(from, type.scalar);
  return lanewise(type, fmt::format("convert_{}_sat({})", type.name(), from.text), {from},
                  [type](Wide a, Wide, Wide) { return type.saturated(a); });
}

Made upsample(GeneratorState& state, const Scope& scope, Type type, int depth) {
  if (type.bits() == 8) return {};
  const Type half{Scalar{static_cast<int>(type.scalar) - 2}, type.lanes};
  const Expression high = expression(state, scope, half, depth - 1);
  const Expression low = expression(state, scope, half.as_unsigned(), depth - 1);
  if (!state.uses("upsample"))
    return mixed(converted(high, type.scalar), converted(low, type.scalar));
  return lanewise(type, fmt::format("upsample({}, {})", high.text, low.text), {high, low},
                  [half](Wide a, Wide b, Wide) { return (a << half.bits()) | b; });
}

Made vector_of_parts(GeneratorState& state, const Scope& scope, Type type, int depth) {
  if (type.lanes == 1) return {};
  std::vector<Expression> parts;
  std::vector<std::string> texts;
  for (unsigned left = type.lanes; left > 0; left -= parts.back().type.lanes) {
    const unsigned lanes = left == 1 || (left <= 4 && state.one_in(2)) ? 1
                           : left == type.lanes                        ? std::bit_floor(left - 1)
                                                                       : left;
    texts.push_back(
        parts.emplace_back(expression(state, scope, type.with_lanes(lanes), depth - 1)).text);
  }
  if (!state.uses("vector literals")) return literal(type, 1);
  return Expression{type, fmt::format("(({})({}))", type.name(), fmt::join(texts, ", ")),
                    [parts](WorkItem& item) {
                      Lanes result{};
                      auto* next = result.data();
                      for (const Expression& part : parts)
                        next = std::copy_n(part.value(item).begin(), part.type.lanes, next);
                      return result;
                    }};
}

Made shuffle(GeneratorState& state, const Scope& scope, Type type, int depth) {
  if (type.lanes < 2 || type.lanes == 3) return {};
  const Expression a = expression(state, scope, type, depth - 1);
  const Expression b = expression(state, scope, type, depth - 1);
  const Expression mask = expression(state, scope, type.as_unsigned(), depth - 1);
  const bool both = state.one_in(2);
  if (!state.uses("shuffle")) return mixed(a, b);
  return Expression{type,
                    both ? fmt::format("shuffle2({}, {}, {})", a.text, b.text, mask.text)
                         : fmt::format("shuffle({}, {})", a.text, mask.text),
                    [=](WorkItem& item) {
                      const std::array sources{a.value(item), (both ? b : a).value(item)};
                      Lanes result = mask.value(item);
                      for (unsigned lane = 0; lane < type.lanes; ++lane) {
                        const auto pick =
                            static_cast<unsigned>(result[lane] & (2 * type.lanes - 1));
                        result[lane] = sources.at(pick / type.lanes)[pick % type.lanes];
                      }
                      return result;
                    }};
}

Made any_or_all(GeneratorState& state, const Scope& scope, Type type, int depth) {
  const Expression from = expression(state, scope, state.any_type().as_signed(), depth - 1);
  const bool all = state.one_in(2);
  Expression result{{Scalar::i32},
                    fmt::format("{}({})", all ? "all" : "any", from.text),
                    [from, all](WorkItem& item) {
                      const Lanes lanes = from.value(item);
                      const auto set = std::count_if(lanes.begin(), lanes.begin() + from.type.lanes,
                                                     [](Wide lane) { return lane < 0; });
                      return Lanes{set >= (all ? from.type.lanes : 1) ? 1 : 0};
                    }};
  if (!state.uses("any and all")) result = literal({Scalar::i32}, 1);
  return swizzled(state, converted(result, type.scalar), type.lanes);
}

Expression read_of(GeneratorState& state, const Scope& scope, Type type, int depth,
                   const SharedArray& array, std::string_view construct) {
  const Expression index = expression(state, scope, uint_type, depth - 1);
  const Expression element =
      state.uses(construct)
          ? array.at(below(index, array.count)).read()
          : mixed(converted(picked(index, std::vector(array.type.lanes, 0U),
                                   fmt::format("(({})({}))",
                                               uint_type.with_lanes(array.type.lanes).name(),
                                               index.text)),
                            array.type.scalar),
                  literal(array.type, 1));
  return converted(swizzled(state, element, type.lanes), type.scalar);
}

Made input_read(GeneratorState& state, const Scope& scope, Type type, int depth) {
  return read_of(state, scope, type, depth, state.inputs, "global reads");
}

Made table_read(GeneratorState& state, const Scope& scope, Type type, int depth) {
  return read_of(state, scope, type, depth, state.table, "constant memory");
}

Made tile_read(GeneratorState& state, const Scope& scope, Type type, int depth) {
  if (!scope.reads_tile) return {};
  return read_of(state, scope, type, depth, state.tile, "barriers");
}

constexpr Production<Expression, Type, int> expression_productions[] = {
    {"operators", 10, operator_call}, {"built-ins", 6, built_in_call},
    {"conversions", 2, other_type},   {"saturation", 1, saturation},
    {"upsampling", 1, upsample},      {"vector parts", 3, vector_of_parts},
    {"shuffles", 2, shuffle},         {"reductions", 1, any_or_all},
    {"reals", 1, through_float},      {"inputs", 1, input_read},
    {"table", 1, table_read},         {"tile", 2, tile_read},
};

}  // namespace

Expression swizzled(GeneratorState& state, const Expression& from, unsigned lanes) {
  const unsigned has = from.type.lanes;
  const Type type = from.type.with_lanes(lanes);
  std::vector<unsigned> picks(lanes);
  if (has == 1) {
    return lanes == 1 ? from
                      : picked(from, picks, fmt::format("(({})({}))", type.name(), from.text));
  }
  if (has == lanes && !state.one_in(3)) return from;
  std::string selector;
  if (has == 2 * lanes && state.one_in(2)) {
    const std::size_t half = state.draw(4);
    selector = std::array{"lo", "hi", "even", "odd"}.at(half);
    for (unsigned i = 0; i < lanes; ++i)
      picks[i] = std::array{i, lanes + i, 2 * i, 2 * i + 1}.at(half);
  } else {
    const bool by_letter = has <= 4 && lanes <= 4 && state.one_in(2);
    selector = by_letter ? "" : "s";
    for (unsigned& pick : picks) {
      pick = static_cast<unsigned>(state.draw(has));
      selector += (by_letter ? "xyzw" : "0123456789abcdef")[pick];
    }
  }
  if (!state.uses("swizzles")) return has == lanes ? from : literal(type, 77);
  return picked(from, picks, from.text + '.' + selector);
}

Expression expression(GeneratorState& state, const Scope& scope, Type type, int depth) {
  while (depth > 0 && !state.one_in(5)) {
    if (auto made = state.weighted_choice(expression_productions).make(state, scope, type, depth))
      return *made;
  }
  return leaf(state, scope, type);
}

Expression expression(GeneratorState& state, const Scope& scope, Type type) {
  return expression(state, scope, type, state.feature_weight("depth") > 2 ? 3 : 2);
}

Expression condition(GeneratorState& state, const Scope& scope) {
  const Type truth{Scalar::i32};
  const Expression a = expression(state, scope, uint_type, 1);
  const std::size_t form = state.draw(6);
  if (form < 3) {
    const Expression rest = below(a, 2 + form / 2);
    return lanewise(truth, fmt::format("({} != 0u)", rest.text), {rest},
                    [](Wide x, Wide, Wide) { return x != 0; });
  }
  if (form < 5) {
    const Expression b = expression(state, scope, uint_type, 1);
    return lanewise(truth, fmt::format("({} < {})", a.text, b.text), {a, b},
                    [](Wide x, Wide y, Wide) { return x < y; });
  }
  const Expression first = condition(state, scope);
  const Expression second = condition(state, scope);
  const bool both = state.one_in(2);
  return lanewise(truth, fmt::format("({} {} {})", first.text, both ? "&&" : "||", second.text),
                  {first, second}, [both](Wide x, Wide y, Wide) { return both ? x & y : x | y; });
}

}  // namespace clbench::generator
