// Branches, loops and jumps. A block is uniform, and may hold barriers, only if all that decides on
// entering and leaving it is equal throughout the work-group.

#include <fmt/format.h>
#include <algorithm>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

/// The scope of a new block, and that of the expression which controls it.
std::pair<Scope, Scope> controlled(Draft& draft, const Scope& scope) {
  const bool uniform = scope.uniform && draft.roll(8) < 3 + draft.taste("uniform control");
  return {scope.inner(uniform), uniform ? scope.only_uniform() : scope};
}

/// Moves out of `active` those for which `holds`.
template <class Predicate>
Active taken_from(Active& active, Predicate holds) {
  const auto first = std::stable_partition(active.begin(), active.end(),
                                           [&](WorkItem* item) { return !holds(*item); });
  Active taken(first, active.end());
  active.erase(first, active.end());
  return taken;
}

Statement either(const Expression& test, const Statement& then, const Statement& otherwise) {
  return {fmt::format("if {} {}{}\n", test.text, braced(then.text),
                      otherwise.text.empty() ? "" : " else " + braced(otherwise.text)),
          [holds = test.value, first = then.run, second = otherwise.run](Active& active) {
            Active taken = taken_from(active, [&](WorkItem& item) { return holds(item)[0] != 0; });
            first(taken);
            second(active);
            active.insert(active.end(), taken.begin(), taken.end());
          }};
}

/// `break` and `continue` lead out of the innermost that has one.
Exit add_exit(Scope& scope, const char* word, bool exists) {
  std::erase_if(scope.exits, [&](const Exit& outer) { return outer.text == word; });
  return scope.exits.emplace_back(Exit{"break and continue", word, scope.uniform, exists});
}

}  // namespace

std::optional<Statement> branch(Draft& draft, const Scope& scope) {
  const auto [inner, control] = controlled(draft, scope);
  const Expression test = condition(draft, control);
  const Statement then = block(draft, inner, 3);
  const Statement otherwise = draft.one_in(2) ? block(draft, inner, 3) : Statement{};
  return draft.keeps("branches") ? either(test, then, otherwise)
                                 : sequence({kept_alive(scope, test), then, otherwise});
}

std::optional<Statement> loop(Draft& draft, const Scope& scope) {
  constexpr std::size_t most_trips = 30;
  const std::size_t trips = 2 + draft.roll(scope.trips == 1 && draft.one_in(4) ? 12 : 3);
  if (scope.trips * trips > most_trips) return {};
  auto [inner, control] = controlled(draft, scope);
  inner.trips *= trips;
  const Expression bound = draft.one_in(3)
                               ? literal(uint_type, trips)
                               : below(expression(draft, control, uint_type, 1), trips + 1);
  Variable counter = draft.new_variable(uint_type, "i");
  const Variable end = draft.new_variable(uint_type, "n");
  counter.uniform = inner.uniform;
  inner.variables.push_back(counter);
  const bool kept = draft.keeps("loops");
  const Exit leave = add_exit(inner, "break;", kept);
  const Exit next = add_exit(inner, "continue;", kept);
  const bool tests_first = !draft.one_in(4);
  const Statement body = block(draft, inner, 4);
  const Statement start = declaration(counter, literal(uint_type, 0));
  if (!kept) {
    const Statement once = sequence({kept_alive(scope, bound), start, body});
    return Statement{braced(once.text) + '\n', once.run};
  }

  const std::string head = fmt::format("uint {} = 0, {} = {};", counter.text, end.text, bound.text);
  return Statement{tests_first ? fmt::format("for ({0} {1} < {2}; {1}++) {3}\n", head, counter.text,
                                             end.text, braced(body.text))
                               : braced(fmt::format("{}\ndo {} while (++{} < {});", head,
                                                    braced(body.text), counter.text, end.text)) +
                                     '\n',
                   [=, set = sequence({start, assignment(end.place(), bound)}).run,
                    pass = body.run](Active& active) {
                     const auto goes_on = [&](WorkItem& item) {
                       return item.own[counter.slot][0] < item.own[end.slot][0];
                     };
                     set(active);
                     Active inside =
                         tests_first ? taken_from(active, goes_on) : std::exchange(active, {});
                     while (!inside.empty()) {
                       pass(inside);
                       next.release(inside);
                       for (WorkItem* item : inside) ++item->own[counter.slot][0];
                       Active again = taken_from(inside, goes_on);
                       active.insert(active.end(), inside.begin(), inside.end());
                       inside = std::move(again);
                     }
                     leave.release(active);
                   }};
}

std::optional<Statement> switch_statement(Draft& draft, const Scope& scope) {
  auto [inner, control] = controlled(draft, scope);
  const std::size_t count = 2 + draft.roll(3);
  const Expression choice = below(expression(draft, control, uint_type, 1), count + 1);
  const bool has_default = draft.one_in(2);
  const bool kept = draft.keeps("switch");
  const Exit leave = add_exit(inner, "break;", kept);
  std::vector<Statement> cases(count);
  std::vector<bool> breaks(count);
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    cases[i] = block(draft, inner, 2);
    breaks[i] = !draft.one_in(3);
    text += has_default && i + 1 == count ? "default: " : fmt::format("case {}: ", i);
    text += braced(cases[i].text + (breaks[i] ? "break;" : "")) + '\n';
  }
  if (!kept) return sequence({kept_alive(scope, choice), sequence(std::move(cases))});
  return Statement{fmt::format("switch {} {}\n", choice.text, braced(text)), [=](Active& active) {
                     Active inside;
                     for (std::size_t i = 0; i < count; ++i) {
                       const Active entering = taken_from(active, [&](WorkItem& item) {
                         return (has_default && i + 1 == count) || choice.value(item)[0] == i;
                       });
                       inside.insert(inside.end(), entering.begin(), entering.end());
                       cases[i].run(inside);
                       if (!breaks[i] && i + 1 < count) continue;
                       leave.waiting->insert(leave.waiting->end(), inside.begin(), inside.end());
                       inside.clear();
                     }
                     leave.release(active);
                   }};
}

/// Only forwards and outwards: a jump into a loop is implementation-defined.
std::optional<Statement> labelled_block(Draft& draft, const Scope& scope) {
  Scope inner = controlled(draft, scope).first;
  const std::string label = draft.new_name("l");
  const Exit leave{"goto", "goto " + label + ";", inner.uniform};
  inner.exits.push_back(leave);
  Scope only = inner;
  only.exits = {leave};
  const Statement body =
      sequence({block(draft, inner, 2), jump(draft, only).value(), block(draft, inner, 2)});
  return Statement{mentions(body.text, label) ? body.text + label + ":;\n" : body.text,
                   [pass = body.run, leave](Active& active) {
                     pass(active);
                     leave.release(active);
                   }};
}

std::optional<Statement> jump(Draft& draft, const Scope& scope) {
  if (scope.exits.empty()) return {};
  const Exit exit = draft.one_of(scope.exits);
  if (exit.uniform && !scope.uniform) return {};
  // In a uniform block, the rest of it may hold a barrier.
  const Expression test = condition(draft, scope.uniform ? scope.only_uniform() : scope);
  Statement leaving{exit.text, [waiting = exit.waiting](Active& active) {
                      waiting->insert(waiting->end(), active.begin(), active.end());
                      active.clear();
                    }};
  Statement in_its_place = kept_alive(scope, test);
  if (exit.result) {
    const Expression value = expression(draft, scope, exit.result->type, 1);
    in_its_place = sequence({in_its_place, kept_alive(scope, value)});
    leaving = {fmt::format(fmt::runtime(exit.text), value.text),
               sequence({assignment(*exit.result, value), leaving}).run};
  }
  return exit.exists && draft.keeps(exit.construct) ? either(test, leaving, {}) : in_its_place;
}

}  // namespace clbench::generator
