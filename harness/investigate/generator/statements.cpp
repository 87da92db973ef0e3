// Assignments, and the choice among all statements.

#include <fmt/format.h>
#include <algorithm>
#include <numeric>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

std::optional<Statement> update(GeneratorState& state, const Scope& scope) {
  const Lvalue lvalue = lvalue_in(state, scope, any_writable(state, scope));
  const Expression value = expression(state, scope, lvalue.type);
  if (state.one_in(4)) return assignment(lvalue, value);
  return Statement{
      fmt::format("{} {}= {};\n", lvalue.text, lvalue.type.is_signed() ? '^' : '+', value.text),
      assignment(lvalue, mixed(lvalue.read(), value)).run};
}

std::optional<Statement> uniform_update(GeneratorState& state, const Scope& scope) {
  const auto variable = std::ranges::find_if(
      scope.variables, [](const Variable& one) { return one.uniform && one.writable; });
  if (!scope.uniform || variable == scope.variables.end()) return {};
  const Lvalue lvalue = variable->lvalue();
  return assignment(lvalue,
                    mixed(lvalue.read(), expression(state, scope.only_uniform(), uint_type, 1)));
}

std::optional<Statement> lane_update(GeneratorState& state, const Scope& scope) {
  const Lvalue lvalue = lvalue_in(state, scope, any_writable(state, scope));
  if (lvalue.type.lanes == 1) return {};
  std::vector<unsigned> unused(lvalue.type.lanes);
  std::iota(unused.begin(), unused.end(), 0);
  std::vector<unsigned> picks(1 + state.draw(std::min(lvalue.type.lanes, 4U)));
  const bool by_letter = lvalue.type.lanes <= 4 && state.one_in(2);
  std::string selector = by_letter ? "" : "s";
  for (unsigned& pick : picks) {
    std::erase(unused, pick = state.one_of(unused));
    selector += (by_letter ? "xyzw" : "0123456789abcdef")[pick];
  }
  const Expression value =
      expression(state, scope, lvalue.type.with_lanes(static_cast<unsigned>(picks.size())));
  if (!state.uses("swizzles")) return kept_alive(scope, value);
  return Statement{fmt::format("{}.{} = {};\n", lvalue.text, selector, value.text),
                   [=](ActiveItems& active) {
                     for (WorkItem* item : active) {
                       const Lanes given = value.value(*item);
                       Lanes& lanes = lvalue.lanes(*item);
                       for (std::size_t i = 0; i < picks.size(); ++i) lanes[picks[i]] = given[i];
                     }
                   }};
}

/// Makes a block in which one more variable is reached through a pointer that was set on one of two
/// paths.
std::optional<Statement> pointer_block(GeneratorState& state, const Scope& scope) {
  const Variable first = any_writable(state, scope);
  const Variable second = any_writable(state, scope);
  if (first.type != second.type || first.slot == second.slot) return {};
  const Lvalue a = first.lvalue();
  const Lvalue b = second.lvalue(second.count / 2);
  const Expression choice = condition(state, scope);
  const Variable pointer = state.new_variable(choice.type, "p");
  const Statement between = block(state, scope.inner(true), 2);
  const Expression value = expression(state, scope, a.type);
  if (!state.uses("pointers"))
    return sequence({kept_alive(scope, choice), between, kept_alive(scope, value)});
  const Lvalue target{a.type, "*" + pointer.text,
                      [a, b, slot = pointer.slot](WorkItem& item) -> Lanes& {
                        return (item.private_memory[slot][0] != 0 ? b : a).lanes(item);
                      }};
  Statement all = sequence({{fmt::format("private {0} *{1} = &{2};\nif {3} {1} = &{4};\n",
                                         a.type.name(), pointer.text, a.text, choice.text, b.text),
                             assignment(pointer.lvalue(), choice).run},
                            between,
                            assignment(target, mixed(target.read(), value))});
  return Statement{braced(all.text) + '\n', all.run};
}

constexpr Production<Statement> simple_statements[] = {
    {"updates", 8, update},
    {"uniform variables", 1, uniform_update},
    {"lane updates", 3, lane_update},
    {"jumps", 3, jump},
    {"lone barriers", 3, lone_barrier},
    {"local exchanges", 4, local_exchange},
    {"global exchanges", 1, global_exchange},
    {"tile", 2, tile_update},
    {"local atomics", 1, local_atomic},
    {"global atomics", 1, global_atomic},
    {"atomic swaps", 1, atomic_swap},
};

constexpr Production<Statement> compound_statements[] = {
    {"branches", 2, branch},         {"loops", 4, loop},          {"more loops", 2, loop},
    {"switch", 1, switch_statement}, {"goto", 1, labelled_block}, {"helpers", 1, helper_call},
    {"pointers", 1, pointer_block},
};

}  // namespace

Statement block(GeneratorState& state, const Scope& scope, std::size_t most) {
  constexpr int deepest = 4;
  std::vector<Statement> statements;
  const std::size_t count = scope.depth == 0 ? most : 1 + state.draw(most);
  while (statements.empty() || (statements.size() < count && state.statements_left > 0)) {
    const bool nests = scope.depth < deepest && state.statements_left > 1 && state.draw(5) < 2;
    const auto& production = nests ? state.weighted_choice(compound_statements)
                                   : state.weighted_choice(simple_statements);
    if (auto made = production.make(state, scope)) {
      statements.push_back(std::move(*made));
      --state.statements_left;
    }
  }
  return sequence(std::move(statements));
}

}  // namespace clbench::generator
