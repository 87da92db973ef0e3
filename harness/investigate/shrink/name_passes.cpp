#include "harness/investigate/shrink/passes.hpp"

#include <algorithm>
#include <map>

namespace clbench::shrink {
namespace {

/// A variable of a function.
struct Variable {
  const Statement* statement;
  const Statement* parent;
  std::size_t index;

  const Declarator& declarator() const { return statement->declarators[index]; }
  Range scope() const { return {declarator().all.end, parent->all.end}; }
  Range type() const { return {statement->all.begin, statement->declarators[0].all.begin}; }

  Edit removal() const {
    std::vector<Range> items;
    for (const Declarator& one : statement->declarators) items.push_back(one.all);
    return items.size() > 1
               ? without_item(items, index)
               : Edit{statement->all, parent->kind == Statement::Kind::block ? Code{} : Code{";"}};
  }
};

std::vector<Variable> variables_in(const Syntax& syntax) {
  std::vector<Variable> variables;
  syntax.for_each_statement(
      [&](const Statement& statement, const Statement& parent, const Function&) {
        for (std::size_t i = 0; i < statement.declarators.size(); ++i)
          variables.push_back({&statement, &parent, i});
      });
  return variables;
}

Code bracketed(const Code& code) { return code.size() == 1 ? code : joined({{"("}, code, {")"}}); }

void add_replacements(Change& change, const std::vector<std::size_t>& uses, const Code& code) {
  for (const std::size_t use : uses) change.edits.push_back({{use, use + 1}, code});
}

bool is_assignment(const Statement& statement, const Syntax& syntax) {
  const std::string& sign = syntax[statement.all.begin + 1];
  return statement.kind == Statement::Kind::plain && syntax.is_name(statement.all.begin) &&
         sign.ends_with('=') && sign != "==";
}

/// The variable is declared where it is first assigned to, from the value that it had.
void add_late_declaration(const Variable& variable, const Syntax& syntax, Changes& changes) {
  const Declarator& declarator = variable.declarator();
  const std::vector<std::size_t> uses = syntax.uses_of(declarator.name, variable.scope());
  const auto& siblings = variable.parent->children;
  const auto first = std::ranges::find_if(siblings, [&](const Statement& one) {
    return is_assignment(one, syntax) && std::ranges::count(uses, one.all.begin) != 0;
  });
  if (first == siblings.end()) return;
  const Code value = bracketed(part_of(syntax.code, declarator.value));
  const std::string& sign = syntax[first->all.begin + 1];
  Code head = joined({part_of(syntax.code, variable.type()),
                      part_of(syntax.code, {declarator.all.begin, declarator.name + 1}),
                      {"="}});
  if (sign != "=") head = joined({head, value, {sign.substr(0, sign.size() - 1)}});
  Change change{{variable.removal(),
                 {{first->all.begin, first->all.begin + 2}, joined({head, {"("}})},
                 {{first->all.end - 1, first->all.end}, {")", ";"}}}};
  add_replacements(change, syntax.uses_of(declarator.name, {declarator.all.end, first->all.end}),
                   value);
  changes.push_back(std::move(change));
}

/// Removes `x = e;`, and puts e in the place of each later x.
void add_forwardings(const Syntax& syntax, Changes& changes) {
  syntax.for_each_statement([&](const Statement& statement, const Statement& parent,
                                const Function& function) {
    if (parent.kind != Statement::Kind::block || !is_assignment(statement, syntax)) return;
    const std::size_t name = statement.all.begin;
    const std::string& sign = syntax[name + 1];
    Code value = bracketed(part_of(syntax.code, {name + 2, statement.all.end - 1}));
    if (sign != "=")
      value = bracketed(joined({{syntax[name], sign.substr(0, sign.size() - 1)}, value}));
    Change change{{{statement.all}}};
    add_replacements(change, syntax.uses_of(name, {statement.all.end, function.all.end}), value);
    if (change.edits.size() > 1) changes.push_back(std::move(change));
  });
}

}  // namespace

Changes expand_typedefs(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  for (const Statement& global : syntax.globals) {
    if (syntax[global.all.begin] != "typedef" || global.declarators.size() != 1) continue;
    const std::size_t name = global.declarators[0].name;
    const Code type = part_of(syntax.code, {global.all.begin + 1, name});
    if (std::ranges::count(type, "{") == 0)
      add_replacements(changes.emplace_back(Change{{{global.all}}}),
                       syntax.uses_of(name, syntax.whole()), type);
  }
  return changes;
}

Changes inline_variables(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  for (const Variable& variable : variables_in(syntax)) {
    const Declarator& declarator = variable.declarator();
    const std::vector<std::size_t> uses = syntax.uses_of(declarator.name, variable.scope());
    if (syntax[declarator.name + 1] == "[") {
      Change& change = changes.emplace_back(
          Change{{{{declarator.name + 1, syntax.partner(declarator.name + 1) + 1}}}});
      for (const std::size_t use : uses)
        change.edits.push_back(syntax[use + 1] == "["
                                   ? Edit{{use + 1, syntax.partner(use + 1) + 1}}
                                   : Edit{{use, use + 1}, {"(", "&", syntax[use], ")"}});
      continue;
    }
    for (const Code& value :
         {Code{"0"}, Code{"1"}, bracketed(part_of(syntax.code, declarator.value))})
      add_replacements(changes.emplace_back(Change{{variable.removal()}}), uses, value);
    add_late_declaration(variable, syntax, changes);
  }
  add_forwardings(syntax, changes);
  return changes;
}

Changes merge_variables(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  const std::vector<Variable> variables = variables_in(syntax);
  for (const Variable& variable : variables) {
    constexpr int most_tries = 3;
    int tries = 0;
    for (const Variable* later = &variable; later != variables.data() && tries < most_tries;
         --later) {
      const Variable* earlier = later - 1;
      const std::size_t name = variable.declarator().name;
      if (!earlier->scope().holds(name) ||
          part_of(syntax.code, earlier->type()) != part_of(syntax.code, variable.type()))
        continue;
      add_replacements(changes.emplace_back(Change{{variable.removal()}}),
                       syntax.uses_of(name, variable.scope()),
                       {syntax[earlier->declarator().name]});
      ++tries;
    }
  }
  return changes;
}

Changes shorten_names(const Plan& plan, const Syntax& syntax) {
  std::map<std::string, std::size_t> names;
  for (const Function& function : syntax.functions) {
    names.emplace(syntax[function.name], function.name);
    for (const Range parameter : function.parameters)
      names.emplace(syntax[parameter.end - 1], parameter.end - 1);
  }
  for (const Variable& variable : variables_in(syntax))
    names.emplace(syntax[variable.declarator().name], variable.declarator().name);
  for (const Statement& global : syntax.globals) {
    for (const Declarator& one : global.declarators) names.emplace(syntax[one.name], one.name);
  }
  std::string letters = "abcdefghijmnpqrstuv";
  std::erase_if(letters, [&](char letter) {
    return std::ranges::count(syntax.code, std::string(1, letter)) != 0;
  });
  Changes changes;
  for (const auto& [name, at] : names) {
    const bool is_kernel = name == kernel_in(plan) && std::ranges::count(syntax.code, "k") == 0;
    constexpr std::size_t short_enough = 3;
    if (name.size() <= (is_kernel ? 1 : short_enough) || !syntax.is_name(at) ||
        (!is_kernel && letters.empty()))
      continue;
    const std::string shorter = is_kernel ? "k" : letters.substr(0, 1);
    if (!is_kernel) letters.erase(0, 1);
    Change& change = changes.emplace_back(Change{{{{at, at + 1}, {shorter}}}});
    add_replacements(change, syntax.uses_of(at, syntax.whole()), {shorter});
    if (name == kernel_in(plan))
      change.to_launch = [shorter](Plan& renamed) {
        std::get<Launch>(renamed.steps.at(0)).kernel = shorter;
      };
  }
  return changes;
}

}  // namespace clbench::shrink
