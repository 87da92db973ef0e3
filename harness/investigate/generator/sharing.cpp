// Barriers and atomics. Each statement leaves its memory in the state that it found it in, readable
// or writable, so no order of them and no jump between them can race.

#include <fmt/format.h>
#include <algorithm>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

constexpr const char* local_barrier = "barrier(CLK_LOCAL_MEM_FENCE);\n";
constexpr const char* global_barrier = "barrier(CLK_GLOBAL_MEM_FENCE);\n";

/// An atomic function whose final result does not depend on the order of its calls.
struct AtomicFunction {
  const char* pattern;
  Wide (*lane)(Wide, Wide, Wide);
};

constexpr std::array<AtomicFunction, atomic_function_count> atomic_functions{{
    {"atomic_add(&{}, {});\n", [](Wide a, Wide b, Wide) { return a + b; }},
    {"atomic_sub(&{}, {});\n", [](Wide a, Wide b, Wide) { return a - b; }},
    {"atomic_xor(&{}, {});\n", [](Wide a, Wide b, Wide) { return a ^ b; }},
    {"atomic_or(&{}, {});\n", [](Wide a, Wide b, Wide) { return a | b; }},
    {"atomic_min(&{}, {});\n", [](Wide a, Wide b, Wide) { return std::min(a, b); }},
    {"atomic_max(&{}, {});\n", [](Wide a, Wide b, Wide) { return std::max(a, b); }},
    {"atomic_inc(&{});\n", [](Wide a, Wide, Wide) { return a + 1; }},
}};

Statement atomic_call(std::size_t function, const Lvalue& word, const Expression& value) {
  const auto [pattern, lane] = atomic_functions.at(function);
  return {fmt::format(fmt::runtime(pattern), word.text, value.text),
          assignment(word, lanewise(uint_type, {}, {word.read(), value}, lane)).run};
}

/// Returns an index that no other work-item of the group has.
Expression own_index(GeneratorState& state) {
  const Expression id = state.id.lvalue().read();
  const std::size_t turn = state.draw(state.group_size);
  return state.one_in(2) ? id : below(mixed(id, literal(uint_type, turn)), state.group_size);
}

std::optional<Statement> exchange(GeneratorState& state, const Scope& scope,
                                  const SharedArray& local_exchange_array, const Expression& first,
                                  const char* barrier) {
  if (!scope.uniform) return {};
  const auto at = [&](const Expression& index) {
    return local_exchange_array.at(first.text.empty() ? index : mixed(first, index));
  };
  const Expression value = expression(state, scope, local_exchange_array.type, 1);
  const Lvalue to = at(own_index(state));
  const Expression sender = expression(state, scope, uint_type, 1);
  const bool kept = state.uses("barriers");
  const Statement take =
      mixed_into_variable(state, scope, kept ? at(below(sender, state.group_size)).read() : value);
  return kept ? sequence({assignment(to, value), {barrier}, take, {barrier}})
              : sequence({kept_alive(scope, sender), take});
}

}  // namespace

std::optional<Statement> lone_barrier(GeneratorState& state, const Scope& scope) {
  if (!scope.uniform) return {};
  const char* barrier = state.one_in(4) ? global_barrier : local_barrier;
  return Statement{state.uses("barriers") ? barrier : ""};
}

std::optional<Statement> local_exchange(GeneratorState& state, const Scope& scope) {
  return exchange(state, scope, state.local_exchange_array, {}, local_barrier);
}

std::optional<Statement> global_exchange(GeneratorState& state, const Scope& scope) {
  const Expression group = state.group_id.lvalue().read();
  const std::size_t size = state.group_size;
  return exchange(state, scope, state.global_exchange_array,
                  lanewise(uint_type, fmt::format("{} * {}u", group.text, size), {group},
                           [size](Wide a, Wide, Wide) { return a * size; }),
                  global_barrier);
}

std::optional<Statement> tile_update(GeneratorState& state, const Scope& scope) {
  if (!scope.uniform) return {};
  Scope blind = scope;
  blind.reads_tile = false;
  const Expression value = expression(state, blind, state.tile.type, 1);
  const Lvalue to = state.tile.at(own_index(state));
  if (!state.uses("barriers")) return kept_alive(scope, value);
  return sequence({{local_barrier}, assignment(to, value), {local_barrier}});
}

std::optional<Statement> local_atomic(GeneratorState& state, const Scope& scope) {
  if (!scope.uniform) return {};
  const Lvalue word = state.counter.at(literal(uint_type, 0));
  const Expression value = expression(state, scope, uint_type, 1);
  const Statement call = atomic_call(state.draw(atomic_function_count), word, value);
  const bool kept = state.uses("atomics") && state.uses("barriers");
  const Statement take = mixed_into_variable(state, scope, kept ? word.read() : value);
  return kept ? sequence({call, {local_barrier}, take, {local_barrier}}) : take;
}

std::optional<Statement> global_atomic(GeneratorState& state, const Scope& scope) {
  const std::size_t function = state.draw(atomic_function_count);
  const Expression value = expression(state, scope, uint_type, 1);
  if (!state.uses("atomics")) return kept_alive(scope, value);
  return atomic_call(function, state.totals.at(literal(uint_type, function)), value);
}

/// The swap is on the work-item's own word, so that the value it returns is known.
std::optional<Statement> atomic_swap(GeneratorState& state, const Scope& scope) {
  const Lvalue word = state.cells.at(state.global_id.lvalue().read());
  const Variable old = state.new_variable(uint_type, "r");
  const Expression wanted = below(expression(state, scope, uint_type, 0), 2);
  const Expression value = below(expression(state, scope, uint_type, 1), 3);
  const bool compares = state.one_in(2);
  const Statement take = mixed_into_variable(state, scope, old.lvalue().read());
  const Expression left =
      lanewise(uint_type, {}, {word.read(), wanted, value},
               [compares](Wide a, Wide b, Wide c) { return compares && a != b ? a : c; });
  const Statement swap{
      compares ? fmt::format("uint {} = atomic_cmpxchg(&{}, {}, {});\n", old.text, word.text,
                             wanted.text, value.text)
               : fmt::format("uint {} = atomic_xchg(&{}, {});\n", old.text, word.text, value.text),
      sequence({assignment(old.lvalue(), word.read()), assignment(word, left)}).run};
  const Statement all =
      sequence({state.uses("atomic exchanges") ? swap : declaration(old, value), take});
  return Statement{braced(all.text) + '\n', all.run};
}

Statement local_setup(GeneratorState& state, const std::string& body) {
  const Expression id = state.id.lvalue().read();
  std::vector<Statement> steps;
  if (mentions(body, state.tile.name)) {
    const Type type = state.tile.type;
    steps.push_back(assignment(
        state.tile.at(id),
        swizzled(state, converted(state.global_id.lvalue().read(), type.scalar), type.lanes)));
  }
  if (mentions(body, state.counter.name)) {
    const Statement set =
        assignment(state.counter.at(literal(uint_type, 0)), literal(uint_type, 1 << 20));
    steps.push_back({fmt::format("if ({} == 0u) {}", id.text, set.text), set.run});
  }
  if (!steps.empty()) steps.push_back({local_barrier});
  return sequence(std::move(steps));
}

}  // namespace clbench::generator
