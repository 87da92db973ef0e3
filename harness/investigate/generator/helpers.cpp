// The helper functions that a kernel calls. None calls itself, so each of their variables has one
// slot.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "harness/investigate/generator/productions.hpp"
#include "support/text.hpp"

namespace clbench::generator {
namespace {

/// Returns the parameters, and their arguments, for the shared values that `body` uses.
std::pair<std::string, std::string> passed_on(const GeneratorState& state,
                                              const std::string& body) {
  std::pair<std::string, std::string> lists;
  const auto pass = [&](const std::string& type, const std::string& name) {
    if (!mentions(body, name)) return;
    lists.first += ", " + type + name;
    lists.second += ", " + name;
  };
  for (const Variable& variable : state.ids_and_arguments) pass("uint ", variable.text);
  for (const SharedArray* array : {&state.tile, &state.local_exchange_array, &state.counter})
    pass("local " + array->type.name() + " *", array->name);
  for (const SharedArray* array :
       {&state.inputs, &state.global_exchange_array, &state.totals, &state.cells})
    pass("global " + array->type.name() + " *", array->name);
  return lists;
}

}  // namespace

bool mentions(const std::string& text, const std::string& name) {
  return std::ranges::count(identifiers_in(text), name) > 0;
}

std::optional<Statement> helper_call(GeneratorState& state, const Scope& scope) {
  const bool kept = state.uses("helper functions");
  const std::string name = state.new_name("f");
  Variable parameter = state.new_variable(state.any_type(), "a");
  parameter.writable = true;
  Variable lent = any_writable(state, scope);
  const std::string address = "&" + lent.lvalue().text;
  lent.text = kept ? "(*lent)" : lent.lvalue().text;
  lent.count = 0;
  const Variable result = state.new_variable(uint_type, "r");

  Scope inner = scope.inner(!state.one_in(4));
  inner.variables = state.ids_and_arguments;
  inner.variables.insert(inner.variables.end(), {parameter, lent});
  inner.jump_targets = {{"early returns", "return {};", inner.uniform, kept, result.lvalue()}};
  const Statement body = sequence({declarations(state, inner, 1), block(state, inner, 4)});
  const Expression last = mixed(checksum_of(inner, 1), expression(state, inner, uint_type, 1));
  const auto [parameters, arguments] = passed_on(state, body.text + last.text);
  const char* attribute = state.one_of(std::array{"", "", "static ", "__attribute__((noinline)) "});
  if (kept) {
    state.preamble += fmt::format("{}uint {}({} {}, private {} *lent{}) {}\n\n", attribute, name,
                                  parameter.type.name(), parameter.text, lent.type.name(),
                                  parameters, braced(body.text + "return " + last.text + ";"));
  }

  std::vector<Statement> calls(state.one_in(3) ? 2 : 1);
  for (Statement& call : calls) {
    const Expression argument = expression(state, scope, parameter.type, 1);
    Statement inlined =
        sequence({declaration(parameter, argument), body, declaration(result, last)});
    if (kept) {
      inlined = {fmt::format("uint {} = {}({}, {}{});\n", result.text, name, argument.text, address,
                             arguments),
                 [pass = inlined.run, target = inner.jump_targets[0]](ActiveItems& active) {
                   pass(active);
                   target.resume(active);
                 }};
    }
    call = sequence({inlined, mixed_into_variable(state, scope, result.lvalue().read())});
    call.text = braced(call.text) + '\n';
  }
  // Its labels would clash if it stood twice in one function.
  return kept ? sequence(std::move(calls)) : calls[0];
}

}  // namespace clbench::generator
