// Barriers and atomics. Each statement leaves its memory in the state that it found it in, readable
// or writable, so no order of them and no jump between them can race.

#include <fmt/format.h>
#include <algorithm>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

constexpr const char* local_barrier = "barrier(CLK_LOCAL_MEM_FENCE);\n";
constexpr const char* global_barrier = "barrier(CLK_GLOBAL_MEM_FENCE);\n";

/// The order of its calls does not change what it leaves.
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

Statement atomic_call(std::size_t function, const Place& word, const Expression& value) {
  const auto [pattern, lane] = atomic_functions.at(function);
  return {fmt::format(fmt::runtime(pattern), word.text, value.text),
          assignment(word, lanewise(uint_type, {}, {word.read(), value}, lane)).run};
}

/// An index that no other work-item of the group has.
Expression own_index(Draft& draft) {
  const Expression id = draft.id.place().read();
  const std::size_t turn = draft.roll(draft.group_size);
  return draft.one_in(2) ? id : below(mixed(id, literal(uint_type, turn)), draft.group_size);
}

std::optional<Statement> exchange(Draft& draft, const Scope& scope, const SharedArray& mailbox,
                                  const Expression& first, const char* barrier) {
  if (!scope.uniform) return {};
  const auto at = [&](const Expression& index) {
    return mailbox.at(first.text.empty() ? index : mixed(first, index));
  };
  const Expression value = expression(draft, scope, mailbox.type, 1);
  const Place to = at(own_index(draft));
  const Expression sender = expression(draft, scope, uint_type, 1);
  const bool kept = draft.keeps("barriers");
  const Statement take =
      absorbed(draft, scope, kept ? at(below(sender, draft.group_size)).read() : value);
  return kept ? sequence({assignment(to, value), {barrier}, take, {barrier}})
              : sequence({kept_alive(scope, sender), take});
}

}  // namespace

std::optional<Statement> lone_barrier(Draft& draft, const Scope& scope) {
  if (!scope.uniform) return {};
  const char* barrier = draft.one_in(4) ? global_barrier : local_barrier;
  return Statement{draft.keeps("barriers") ? barrier : ""};
}

std::optional<Statement> local_exchange(Draft& draft, const Scope& scope) {
  return exchange(draft, scope, draft.mailbox, {}, local_barrier);
}

std::optional<Statement> global_exchange(Draft& draft, const Scope& scope) {
  const Expression group = draft.group_id.place().read();
  const std::size_t size = draft.group_size;
  return exchange(draft, scope, draft.far_mailbox,
                  lanewise(uint_type, fmt::format("{} * {}u", group.text, size), {group},
                           [size](Wide a, Wide, Wide) { return a * size; }),
                  global_barrier);
}

std::optional<Statement> tile_update(Draft& draft, const Scope& scope) {
  if (!scope.uniform) return {};
  Scope blind = scope;
  blind.reads_tile = false;
  const Expression value = expression(draft, blind, draft.tile.type, 1);
  const Place to = draft.tile.at(own_index(draft));
  if (!draft.keeps("barriers")) return kept_alive(scope, value);
  return sequence({{local_barrier}, assignment(to, value), {local_barrier}});
}

std::optional<Statement> local_atomic(Draft& draft, const Scope& scope) {
  if (!scope.uniform) return {};
  const Place word = draft.counter.at(literal(uint_type, 0));
  const Expression value = expression(draft, scope, uint_type, 1);
  const Statement call = atomic_call(draft.roll(atomic_function_count), word, value);
  const bool kept = draft.keeps("atomics") && draft.keeps("barriers");
  const Statement take = absorbed(draft, scope, kept ? word.read() : value);
  return kept ? sequence({call, {local_barrier}, take, {local_barrier}}) : take;
}

std::optional<Statement> global_atomic(Draft& draft, const Scope& scope) {
  const std::size_t function = draft.roll(atomic_function_count);
  const Expression value = expression(draft, scope, uint_type, 1);
  if (!draft.keeps("atomics")) return kept_alive(scope, value);
  return atomic_call(function, draft.totals.at(literal(uint_type, function)), value);
}

/// On the work-item's own word, so that what it returns is known.
std::optional<Statement> atomic_swap(Draft& draft, const Scope& scope) {
  const Place word = draft.cells.at(draft.global_id.place().read());
  const Variable old = draft.new_variable(uint_type, "r");
  const Expression wanted = below(expression(draft, scope, uint_type, 0), 2);
  const Expression value = below(expression(draft, scope, uint_type, 1), 3);
  const bool compares = draft.one_in(2);
  const Statement take = absorbed(draft, scope, old.place().read());
  const Expression left =
      lanewise(uint_type, {}, {word.read(), wanted, value},
               [compares](Wide a, Wide b, Wide c) { return compares && a != b ? a : c; });
  const Statement swap{
      compares ? fmt::format("uint {} = atomic_cmpxchg(&{}, {}, {});\n", old.text, word.text,
                             wanted.text, value.text)
               : fmt::format("uint {} = atomic_xchg(&{}, {});\n", old.text, word.text, value.text),
      sequence({assignment(old.place(), word.read()), assignment(word, left)}).run};
  const Statement all =
      sequence({draft.keeps("atomic exchanges") ? swap : declaration(old, value), take});
  return Statement{braced(all.text) + '\n', all.run};
}

Statement local_setup(Draft& draft, const std::string& body) {
  const Expression id = draft.id.place().read();
  std::vector<Statement> steps;
  if (mentions(body, draft.tile.name)) {
    const Type type = draft.tile.type;
    steps.push_back(assignment(
        draft.tile.at(id),
        swizzled(draft, converted(draft.global_id.place().read(), type.scalar), type.lanes)));
  }
  if (mentions(body, draft.counter.name)) {
    const Statement set =
        assignment(draft.counter.at(literal(uint_type, 0)), literal(uint_type, 1 << 20));
    steps.push_back({fmt::format("if ({} == 0u) {}", id.text, set.text), set.run});
  }
  if (!steps.empty()) steps.push_back({local_barrier});
  return sequence(std::move(steps));
}

}  // namespace clbench::generator
