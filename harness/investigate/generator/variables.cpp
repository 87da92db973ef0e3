// Private variables, arrays and structs.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

Variable any_variable(GeneratorState& state) {
  const Type type = state.any_type();
  const bool is_array = state.draw(8) < state.feature_weight("arrays");
  Variable variable = state.new_variable(type, "v", is_array ? 2 + state.draw(4) : 0);
  variable.writable = true;
  return variable;
}

std::string declarator(const Variable& variable) {
  return fmt::format("{} {}{}", variable.type.name(), variable.text,
                     variable.count == 0 ? "" : fmt::format("[{}]", variable.count));
}

/// Initialises a variable. The statement's text is only the initialiser.
Statement first_value(GeneratorState& state, const Scope& scope, const Variable& variable) {
  std::vector<Statement> elements;
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < std::max<std::size_t>(variable.count, 1); ++i) {
    const Expression value = expression(state, scope, variable.type, variable.count == 0 ? 1 : 0);
    elements.push_back(assignment(variable.lvalue(i), value));
    texts.push_back(value.text);
  }
  return {variable.count == 0 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", ")),
          sequence(std::move(elements)).run};
}

Statement declare_alone(const Variable& variable, const Statement& value) {
  return {fmt::format("{} = {};\n", declarator(variable), value.text), value.run};
}

Statement declare_struct(GeneratorState& state, Scope& scope) {
  const std::string name = state.new_name("s");
  const bool is_copied = state.one_in(3);
  const bool kept = state.uses("structs");
  std::vector<Variable> members(2 + state.draw(2));
  std::vector<Statement> apart;
  std::vector<std::string> values;
  std::string fields;
  for (Variable& member : members) {
    member = any_variable(state);
    const Statement value = first_value(state, scope, member);
    apart.push_back(declare_alone(member, value));
    values.push_back(value.text);
    fields += declarator(member) + ";\n";
    if (kept) member.text = name + '.' + member.text;
  }
  scope.variables.insert(scope.variables.end(), members.begin(), members.end());
  Statement all = sequence(std::move(apart));
  if (!kept) return all;
  state.preamble += fmt::format("struct {}_t {};\n\n", name, braced(fields));
  all.text =
      fmt::format("struct {0}_t {0}{1} = {{{2}}}{3};\n", name, is_copied ? "_first" : "",
                  fmt::join(values, ", "), is_copied ? fmt::format(", {0} = {0}_first", name) : "");
  return all;
}

Expression in_32_bits(const Expression& value) {
  if (value.type.bits() < 64) return converted(value, Scalar::u32);
  const Expression bits = converted(value, Scalar::u64);
  return converted(lanewise(bits.type, fmt::format("({} % 4294967291ul)", bits.text), {bits},
                            [](Wide a, Wide, Wide) { return a % 4294967291; }),
                   Scalar::u32);
}

}  // namespace

Statement declaration(const Variable& variable, const Expression& value) {
  return declare_alone(variable, {value.text, assignment(variable.lvalue(), value).run});
}

Statement declarations(GeneratorState& state, Scope& scope, std::size_t count) {
  std::vector<Statement> all;
  for (std::size_t i = 0; i < count; ++i) {
    // There is always a scalar, and one that differs between work-items.
    Variable variable = i == 0 ? state.new_variable(uint_type, "v") : any_variable(state);
    variable.writable = true;
    all.push_back(i == 0 ? declaration(variable, mixed(state.global_id.lvalue().read(),
                                                       expression(state, scope, uint_type, 1)))
                         : declare_alone(variable, first_value(state, scope, variable)));
    scope.variables.push_back(variable);
  }
  if (state.feature_weight("structs") > 1) all.push_back(declare_struct(state, scope));
  if (scope.uniform && state.feature_weight("uniform variables") > 0) {
    Variable variable = state.new_variable(uint_type, "u");
    variable.writable = variable.uniform = true;
    all.push_back(declaration(variable, expression(state, scope.only_uniform(), uint_type, 1)));
    scope.variables.push_back(variable);
  }
  return sequence(std::move(all));
}

Lvalue lvalue_in(GeneratorState& state, const Scope& scope, const Variable& variable) {
  if (variable.count == 0) return variable.lvalue();
  const std::size_t fixed = state.draw(variable.count);
  Scope scalars = scope;
  std::erase_if(scalars.variables, [](const Variable& one) { return one.count > 0; });
  const Expression index = below(expression(state, scalars, uint_type, 0), variable.count);
  if (state.one_in(3) || !state.uses("private arrays")) return variable.lvalue(fixed);
  return {variable.type, fmt::format("{}[{}]", variable.text, index.text),
          [first = variable.slot, offset = index.value](WorkItem& item) -> Lanes& {
            return item.private_memory.at(first + static_cast<Slot>(offset(item)[0]));
          }};
}

Variable any_writable(GeneratorState& state, const Scope& scope) {
  while (true) {
    Variable variable = state.one_of(scope.variables);
    if (variable.writable && !variable.uniform) return variable;
  }
}

Statement mixed_into_variable(GeneratorState& state, const Scope& scope, const Expression& value) {
  const Lvalue lvalue = lvalue_in(state, scope, any_writable(state, scope));
  const Expression fitted =
      converted(swizzled(state, value, lvalue.type.lanes), lvalue.type.scalar);
  return {
      fmt::format("{} {}= {};\n", lvalue.text, lvalue.type.is_signed() ? '^' : '+', fitted.text),
      assignment(lvalue, mixed(lvalue.read(), fitted)).run};
}

Statement kept_alive(const Scope& scope, const Expression& value) {
  for (const Variable& variable : scope.variables) {
    if (!variable.writable || variable.uniform || variable.type.lanes != value.type.lanes) continue;
    const Lvalue lvalue = variable.lvalue();
    return assignment(lvalue, mixed(lvalue.read(), converted(value, lvalue.type.scalar)));
  }
  return {};
}

Expression checksum_of(const Scope& scope, unsigned lanes) {
  const Type type = uint_type.with_lanes(lanes);
  std::vector<std::string> terms;
  Expression sum = literal(type, 0);
  for (const Variable& variable : scope.variables) {
    if (!variable.writable || variable.type.lanes != lanes) continue;
    for (std::size_t i = 0; i < std::max<std::size_t>(variable.count, 1); ++i) {
      const Expression term = in_32_bits(variable.lvalue(i).read());
      // The factors are odd, so that no bit is lost, and differ, so that a swap of two values
      // shows.
      const std::size_t factor = 2 * terms.size() + 1;
      terms.push_back(factor == 1 ? term.text : fmt::format("{}u * {}", factor, term.text));
      sum = lanewise(type, {}, {sum, term},
                     [factor](Wide a, Wide b, Wide) { return a + b * factor; });
    }
  }
  sum.text = fmt::format("({})", fmt::join(terms, " + "));
  return sum;
}

}  // namespace clbench::generator
