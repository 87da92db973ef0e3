// Functions of the kernel's own. None calls itself, so each of their variables has one slot.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "harness/investigate/generator/productions.hpp"
#include "support/text.hpp"

namespace clbench::generator {
namespace {

/// What every function can see, as far as `body` uses it: parameters, and their arguments.
std::pair<std::string, std::string> passed_on(const Draft& draft, const std::string& body) {
  std::pair<std::string, std::string> lists;
  const auto pass = [&](const std::string& type, const std::string& name) {
    if (!mentions(body, name)) return;
    lists.first += ", " + type + name;
    lists.second += ", " + name;
  };
  for (const Variable& variable : draft.given) pass("uint ", variable.text);
  for (const SharedArray* array : {&draft.tile, &draft.mailbox, &draft.counter})
    pass("local " + array->type.name() + " *", array->name);
  for (const SharedArray* array : {&draft.inputs, &draft.far_mailbox, &draft.totals, &draft.cells})
    pass("global " + array->type.name() + " *", array->name);
  return lists;
}

}  // namespace

bool mentions(const std::string& text, const std::string& name) {
  return std::ranges::count(identifiers_in(text), name) > 0;
}

std::optional<Statement> helper_call(Draft& draft, const Scope& scope) {
  const bool kept = draft.keeps("helper functions");
  const std::string name = draft.new_name("f");
  Variable parameter = draft.new_variable(draft.any_type(), "a");
  parameter.writable = true;
  Variable lent = any_writable(draft, scope);
  const std::string address = "&" + lent.place().text;
  lent.text = kept ? "(*lent)" : lent.place().text;
  lent.count = 0;
  const Variable result = draft.new_variable(uint_type, "r");

  Scope inner = scope.inner(!draft.one_in(4));
  inner.variables = draft.given;
  inner.variables.insert(inner.variables.end(), {parameter, lent});
  inner.exits = {{"early returns", "return {};", inner.uniform, kept, result.place()}};
  const Statement body = sequence({declarations(draft, inner, 1), block(draft, inner, 4)});
  const Expression last = mixed(digest_of(inner, 1), expression(draft, inner, uint_type, 1));
  const auto [parameters, arguments] = passed_on(draft, body.text + last.text);
  const char* attribute = draft.one_of(std::array{"", "", "static ", "__attribute__((noinline)) "});
  if (kept) {
    draft.preamble += fmt::format("{}uint {}({} {}, private {} *lent{}) {}\n\n", attribute, name,
                                  parameter.type.name(), parameter.text, lent.type.name(),
                                  parameters, braced(body.text + "return " + last.text + ";"));
  }

  std::vector<Statement> calls(draft.one_in(3) ? 2 : 1);
  for (Statement& call : calls) {
    const Expression argument = expression(draft, scope, parameter.type, 1);
    Statement inlined =
        sequence({declaration(parameter, argument), body, declaration(result, last)});
    if (kept) {
      inlined = {fmt::format("uint {} = {}({}, {}{});\n", result.text, name, argument.text, address,
                             arguments),
                 [pass = inlined.run, exit = inner.exits[0]](Active& active) {
                   pass(active);
                   exit.release(active);
                 }};
    }
    call = sequence({inlined, absorbed(draft, scope, result.place().read())});
    call.text = braced(call.text) + '\n';
  }
  // Twice in one function, its labels would clash.
  return kept ? sequence(std::move(calls)) : calls[0];
}

}  // namespace clbench::generator
