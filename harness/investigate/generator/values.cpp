#include "harness/investigate/generator/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "support/text.hpp"

namespace clbench::generator {
namespace {

std::string number_literal(Type type, Wide number) {
  const char* length = type.bits() == 64 ? "l" : "";
  std::string text;
  if (number == type.least() && type.is_signed() && !type.is_promoted()) {
    text = fmt::format("({}{} - 1)", static_cast<std::int64_t>(number + 1), length);
  } else if (number < 0) {
    text = fmt::format("({}{})", static_cast<std::int64_t>(number), length);
  } else {
    text = fmt::format("{}{}{}", static_cast<std::uint64_t>(number),
                       type.is_signed() || type.is_promoted() ? "" : "u", length);
  }
  return text;
}

}  // namespace

Wide Type::wrapped(Wide number) const {
  const Wide low = number & ((Wide{1} << bits()) - 1);
  return low > most() ? low - (Wide{1} << bits()) : low;
}

Wide Type::saturated(Wide number) const { return std::clamp(number, least(), most()); }

Expression lanewise(Type type, std::string text, std::vector<Expression> operands,
                    LaneFunction function) {
  for (Expression& operand : operands) operand.text.clear();
  return {type, std::move(text),
          [type, operands = std::move(operands), function = std::move(function)](WorkItem& item) {
            std::array<Lanes, 3> given{};
            for (std::size_t i = 0; i < operands.size(); ++i) given.at(i) = operands[i].value(item);
            Lanes result{};
            for (unsigned lane = 0; lane < type.lanes; ++lane)
              result[lane] = type.wrapped(function(given[0][lane], given[1][lane], given[2][lane]));
            return result;
          }};
}

std::string enclosed(Type type, const std::string& text) {
  return type.is_promoted() ? fmt::format("(({})({}))", type.name(), text) : "(" + text + ")";
}

Expression literal(Type type, const Lanes& lanes) {
  const bool all_equal = std::count(lanes.begin(), lanes.begin() + type.lanes, lanes[0]) ==
                         static_cast<std::ptrdiff_t>(type.lanes);
  std::vector<std::string> numbers(all_equal ? 1 : type.lanes);
  for (std::size_t lane = 0; lane < numbers.size(); ++lane)
    numbers[lane] = number_literal(type.with_lanes(1), lanes[lane]);
  return {type,
          type.lanes == 1 && !type.is_promoted()
              ? numbers[0]
              : fmt::format("(({})({}))", type.name(), fmt::join(numbers, ", ")),
          [lanes](WorkItem&) { return lanes; }};
}

Expression literal(Type type, Wide each) {
  Lanes lanes{};
  std::fill_n(lanes.begin(), type.lanes, type.wrapped(each));
  return literal(type, lanes);
}

Expression converted(const Expression& from, Scalar to) {
  const Type type{to, from.type.lanes};
  if (type == from.type) return from;
  const auto same = [](Wide a, Wide, Wide) { return a; };
  if (type.is_signed() && type.most() < from.type.most()) {
    const Expression bits = converted(from, type.as_unsigned().scalar);
    return lanewise(type, fmt::format("as_{}({})", type.name(), bits.text), {bits}, same);
  }
  return lanewise(type,
                  type.lanes == 1 ? fmt::format("(({}){})", type.name(), from.text)
                                  : fmt::format("convert_{}({})", type.name(), from.text),
                  {from}, same);
}

Expression mixed(const Expression& a, const Expression& b) {
  const Type type = a.type;
  return lanewise(type, enclosed(type, a.text + (type.is_signed() ? " ^ " : " + ") + b.text),
                  {a, b},
                  [type](Wide x, Wide y, Wide) { return type.is_signed() ? x ^ y : x + y; });
}

Expression below(const Expression& number, std::size_t count) {
  return lanewise(uint_type, fmt::format("({} % {}u)", number.text, count), {number},
                  [count](Wide a, Wide, Wide) { return a % count; });
}

Statement assignment(const Lvalue& lvalue, const Expression& value) {
  return {fmt::format("{} = {};\n", lvalue.text, value.text),
          [lanes = lvalue.lanes, value = value.value](ActiveItems& active) {
            for (WorkItem* item : active) lanes(*item) = value(*item);
          }};
}

Statement sequence(std::vector<Statement> statements) {
  std::string text;
  for (Statement& statement : statements) text += std::exchange(statement.text, {});
  return {std::move(text), [statements = std::move(statements)](ActiveItems& active) {
            for (const Statement& statement : statements) {
              if (!active.empty()) statement.run(active);
            }
          }};
}

std::string braced(const std::string& text) {
  std::string block = "{\n";
  for (const std::string_view line : split(text, "\n")) block += fmt::format("  {}\n", line);
  return block + "}";
}

}  // namespace clbench::generator
