// Branches, loops and jumps. A block is uniform, and may hold barriers, only if all that decides on
// entering and leaving it is equal throughout the work-group.

#include <fmt/format.h>
#include <algorithm>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

/// Returns the scope of a new block, and that of the expression which controls it.
std::pair<Scope, Scope> controlled(GeneratorState& state, const Scope& scope) {
  const bool uniform = scope.uniform && state.draw(8) < 3 + state.feature_weight("uniform control");
  return {scope.inner(uniform), uniform ? scope.only_uniform() : scope};
}

/// Removes from `active` the work-items for which `holds` is true, and returns them.
template <class Predicate>
ActiveItems taken_from(ActiveItems& active, Predicate holds) {
  const auto first = std::stable_partition(active.begin(), active.end(),
                                           [&](WorkItem* item) { return !holds(*item); });
  ActiveItems taken(first, active.end());
  active.erase(first, active.end());
  return taken;
}

Statement either(const Expression& test, const Statement& then, const Statement& otherwise) {
  return {fmt::format("if {} {}{}\n", test.text, braced(then.text),
                      otherwise.text.empty() ? "" : " else " + braced(otherwise.text)),
          [holds = test.value, first = then.run, second = otherwise.run](ActiveItems& active) {
            ActiveItems taken =
                taken_from(active, [&](WorkItem& item) { return holds(item)[0] != 0; });
            first(taken);
            second(active);
            active.insert(active.end(), taken.begin(), taken.end());
          }};
}

/// The new target replaces an outer one, since `break` and `continue` mean the innermost.
JumpTarget add_jump_target(Scope& scope, const char* word, bool exists) {
  std::erase_if(scope.jump_targets, [&](const JumpTarget& outer) { return outer.text == word; });
  return scope.jump_targets.emplace_back(
      JumpTarget{"break and continue", word, scope.uniform, exists});
}

}  // namespace

std::optional<Statement> branch(GeneratorState& state, const Scope& scope) {
  const auto [inner, control] = controlled(state, scope);
  const Expression test = condition(state, control);
  const Statement then = block(state, inner, 3);
  const Statement otherwise = state.one_in(2) ? block(state, inner, 3) : Statement{};
  return state.uses("branches") ? either(test, then, otherwise)
                                : sequence({kept_alive(scope, test), then, otherwise});
}

std::optional<Statement> loop(GeneratorState& state, const Scope& scope) {
  constexpr std::size_t most_trips = 30;
  const std::size_t trips = 2 + state.draw(scope.trips == 1 && state.one_in(4) ? 12 : 3);
  if (scope.trips * trips > most_trips) return {};
  auto [inner, control] = controlled(state, scope);
  inner.trips *= trips;
  const Expression bound = state.one_in(3)
                               ? literal(uint_type, trips)
                               : below(expression(state, control, uint_type, 1), trips + 1);
  Variable counter = state.new_variable(uint_type, "i");
  const Variable end = state.new_variable(uint_type, "n");
  counter.uniform = inner.uniform;
  inner.variables.push_back(counter);
  const bool kept = state.uses("loops");
  const JumpTarget leave = add_jump_target(inner, "break;", kept);
  const JumpTarget next = add_jump_target(inner, "continue;", kept);
  const bool tests_first = !state.one_in(4);
  const Statement body = block(state, inner, 4);
  const Statement start = declaration(counter, literal(uint_type, 0));
  if (!kept) {
    const Statement once = sequence({kept_alive(scope, bound), start, body});
    return Statement{braced(once.text) + '\n', once.run};
  }

  const std::string head = fmt::format("uint {} = 0, {} = {};", counter.text, end.text, bound.text);
  return Statement{
      tests_first ? fmt::format("for ({0} {1} < {2}; {1}++) {3}\n", head, counter.text, end.text,
                                braced(body.text))
                  : braced(fmt::format("{}\ndo {} while (++{} < {});", head, braced(body.text),
                                       counter.text, end.text)) +
                        '\n',
      [=, set = sequence({start, assignment(end.lvalue(), bound)}).run,
       pass = body.run](ActiveItems& active) {
        const auto goes_on = [&](WorkItem& item) {
          return item.private_memory[counter.slot][0] < item.private_memory[end.slot][0];
        };
        set(active);
        ActiveItems inside = tests_first ? taken_from(active, goes_on) : std::exchange(active, {});
        while (!inside.empty()) {
          pass(inside);
          next.resume(inside);
          for (WorkItem* item : inside) ++item->private_memory[counter.slot][0];
          ActiveItems again = taken_from(inside, goes_on);
          active.insert(active.end(), inside.begin(), inside.end());
          inside = std::move(again);
        }
        leave.resume(active);
      }};
}

std::optional<Statement> switch_statement(GeneratorState& state, const Scope& scope) {
  auto [inner, control] = controlled(state, scope);
  const std::size_t count = 2 + state.draw(3);
  const Expression choice = below(expression(state, control, uint_type, 1), count + 1);
  const bool has_default = state.one_in(2);
  const bool kept = state.uses("switch");
  const JumpTarget leave = add_jump_target(inner, "break;", kept);
  std::vector<Statement> cases(count);
  std::vector<bool> breaks(count);
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    cases[i] = block(state, inner, 2);
    breaks[i] = !state.one_in(3);
    text += has_default && i + 1 == count ? "default: " : fmt::format("case {}: ", i);
    text += braced(cases[i].text + (breaks[i] ? "break;" : "")) + '\n';
  }
  if (!kept) return sequence({kept_alive(scope, choice), sequence(std::move(cases))});
  return Statement{fmt::format("switch {} {}\n", choice.text, braced(text)),
                   [=](ActiveItems& active) {
                     ActiveItems inside;
                     for (std::size_t i = 0; i < count; ++i) {
                       const ActiveItems entering = taken_from(active, [&](WorkItem& item) {
                         return (has_default && i + 1 == count) || choice.value(item)[0] == i;
                       });
                       inside.insert(inside.end(), entering.begin(), entering.end());
                       cases[i].run(inside);
                       if (!breaks[i] && i + 1 < count) continue;
                       leave.waiting->insert(leave.waiting->end(), inside.begin(), inside.end());
                       inside.clear();
                     }
                     leave.resume(active);
                   }};
}

/// A `goto` leads only forwards and outwards, since a jump into a loop is implementation-defined.
std::optional<Statement> labelled_block(GeneratorState& state, const Scope& scope) {
  Scope inner = controlled(state, scope).first;
  const std::string label = state.new_name("l");
  const JumpTarget leave{"goto", "goto " + label + ";", inner.uniform};
  inner.jump_targets.push_back(leave);
  Scope only = inner;
  only.jump_targets = {leave};
  const Statement body =
      sequence({block(state, inner, 2), jump(state, only).value(), block(state, inner, 2)});
  return Statement{mentions(body.text, label) ? body.text + label + ":;\n" : body.text,
                   [pass = body.run, leave](ActiveItems& active) {
                     pass(active);
                     leave.resume(active);
                   }};
}

std::optional<Statement> jump(GeneratorState& state, const Scope& scope) {
  if (scope.jump_targets.empty()) return {};
  const JumpTarget target = state.one_of(scope.jump_targets);
  if (target.uniform && !scope.uniform) return {};
  // The rest of a uniform block may hold a barrier.
  const Expression test = condition(state, scope.uniform ? scope.only_uniform() : scope);
  Statement leaving{target.text, [waiting = target.waiting](ActiveItems& active) {
                      waiting->insert(waiting->end(), active.begin(), active.end());
                      active.clear();
                    }};
  Statement in_its_place = kept_alive(scope, test);
  if (target.result) {
    const Expression value = expression(state, scope, target.result->type, 1);
    in_its_place = sequence({in_its_place, kept_alive(scope, value)});
    leaving = {fmt::format(fmt::runtime(target.text), value.text),
               sequence({assignment(*target.result, value), leaving}).run};
  }
  return target.exists && state.uses(target.construct) ? either(test, leaving, {}) : in_its_place;
}

}  // namespace clbench::generator
