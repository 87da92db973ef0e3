#include "harness/investigate/shrink/passes.hpp"

#include <algorithm>
#include <optional>

namespace clbench::shrink {
namespace {

using Sort = Statement::Kind;

/// Returns the edit that removes a statement, and leaves its parent whole.
Edit removal_of(const Statement& statement, const Statement& parent) {
  return {statement.all, parent.kind == Sort::block ? Code{} : Code{";"}};
}

/// Returns a block's statements, or any other statement as it is.
Code contents_of(const Statement& statement, const Syntax& syntax) {
  return part_of(syntax.code, statement.kind == Sort::block
                                  ? Range{statement.all.begin + 1, statement.all.end - 1}
                                  : statement.all);
}

/// Later statements use earlier ones, so they are tried first.
Changes last_first(Changes changes) {
  std::ranges::reverse(changes);
  return changes;
}

bool is_used(const Function& function, const Plan& plan, const Syntax& syntax) {
  return syntax[function.name] == kernel_in(plan) ||
         !syntax.uses_of(function.name, syntax.whole()).empty();
}

void add_unused_declarators(const Statement& statement, Edit removal, Range scope,
                            const Syntax& syntax, Changes& changes) {
  std::vector<Range> items;
  std::vector<std::size_t> unused;
  for (const Declarator& one : statement.declarators) {
    if (syntax.uses_of(one.name, scope).empty()) unused.push_back(items.size());
    items.push_back(one.all);
  }
  if (unused.size() == items.size()) {
    changes.push_back({{std::move(removal)}});
  } else if (!unused.empty()) {
    changes.push_back({{without_item(items, unused.back())}});
  }
}

/// Returns the code that can replace a call, if the function is one `return`, or the call is a
/// statement.
std::optional<Edit> inlined(const Function& function, std::size_t call, const Syntax& syntax) {
  if (syntax[call + 1] != "(") return std::nullopt;
  const std::size_t end = syntax.partner(call + 1) + 1;
  const std::vector<Range> arguments = syntax.listed_in({call + 2, end - 1});
  if (arguments.size() != function.parameters.size()) return std::nullopt;
  const auto& body = function.body.children;
  const bool returns = body.size() == 1 && syntax[body[0].all.begin] == "return";
  if (!returns && syntax[end] != ";") return std::nullopt;
  const Range kept = returns ? body[0].expressions.at(0) : function.body.all;
  std::vector<Edit> edits{{{0, kept.begin}}, {{kept.end, syntax.code.size()}}};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (const std::size_t use : syntax.uses_of(function.parameters[i].end - 1, kept))
      edits.push_back({{use, use + 1}, joined({{"("}, part_of(syntax.code, arguments[i]), {")"}})});
  }
  const Code code = edited(syntax.code, std::move(edits));
  return returns ? Edit{{call, end}, joined({{"("}, code, {")"}})} : Edit{{call, end + 1}, code};
}

}  // namespace

Changes remove_unused(const Plan& plan, const Syntax& syntax) {
  Changes changes;
  for (const Statement& global : syntax.globals)
    add_unused_declarators(global, {global.all}, syntax.whole(), syntax, changes);
  for (const Function& function : syntax.functions) {
    if (!is_used(function, plan, syntax)) changes.push_back({{{function.all}}});
  }
  syntax.for_each_statement(
      [&](const Statement& statement, const Statement& parent, const Function&) {
        if (statement.kind == Sort::declaration)
          add_unused_declarators(statement, removal_of(statement, parent),
                                 {statement.all.begin, parent.all.end}, syntax, changes);
      });
  return last_first(std::move(changes));
}

Changes remove_statements(const Plan& plan, const Syntax& syntax) {
  Changes changes;
  std::set<const Function*> called;
  for (const Function& function : syntax.functions) {
    if (is_used(function, plan, syntax)) called.insert(&function);
  }
  syntax.for_each_statement(
      [&](const Statement& statement, const Statement& parent, const Function& function) {
        const bool gives_value =
            syntax[statement.all.begin] == "return" && &statement == &function.body.children.back();
        if (!called.contains(&function) || (gives_value && !statement.expressions.at(0).empty()))
          return;
        const bool is_idle =
            part_of(syntax.code, statement.all) == Code{";"} && parent.kind != Sort::block;
        // A loop with no start would only be slow to refuse.
        const bool starts_loop = parent.kind == Sort::loop && &statement != &parent.children.back();
        if (statement.kind != Sort::declaration && !is_idle && !starts_loop &&
            (statement.kind != Sort::block || parent.kind == Sort::block))
          changes.push_back({{removal_of(statement, parent)}});
      });
  return last_first(std::move(changes));
}

Changes unwrap_statements(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  syntax.for_each_statement([&](const Statement& statement, const Statement& parent,
                                const Function&) {
    const auto become = [&](const Code& code) {
      changes.push_back(
          {{{statement.all, parent.kind == Sort::block ? code : joined({{"{"}, code, {"}"}})}}});
    };
    const auto& children = statement.children;
    if (statement.kind == Sort::loop)
      become(joined({children.size() > 1 ? part_of(syntax.code, children[0].all) : Code{},
                     contents_of(children.back(), syntax)}));
    if (statement.kind != Sort::branch) return;
    for (const Statement& child : children) become(contents_of(child, syntax));
    if (children.size() < 2) return;
    changes.push_back({{{{children[0].all.end, statement.all.end}}}});
    become(joined({{"if", "(", "!", "("},
                   part_of(syntax.code, statement.expressions[0]),
                   {")", ")"},
                   part_of(syntax.code, children[1].all)}));
  });
  return changes;
}

Changes remove_braces(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  syntax.for_each_statement(
      [&](const Statement& statement, const Statement& parent, const Function&) {
        const auto [begin, end] = statement.all;
        const bool needless =
            parent.kind == Sort::block || statement.children.empty() ||
            (statement.children.size() == 1 && statement.children[0].kind != Sort::declaration);
        if (statement.kind != Sort::block || !needless) return;
        changes.push_back(
            {{{{begin, begin + 1}},
              {{end - 1, end},
               statement.children.empty() && parent.kind != Sort::block ? Code{";"} : Code{}}}});
      });
  return changes;
}

Changes join_declarations(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  const auto type_of = [&](const Statement& one) {
    return part_of(syntax.code, {one.all.begin, one.declarators.front().all.begin});
  };
  syntax.for_each_statement(
      [&](const Statement& statement, const Statement& parent, const Function&) {
        if (parent.kind != Sort::block || statement.declarators.empty()) return;
        for (const Statement* earlier = parent.children.data(); earlier != &statement; ++earlier) {
          if (earlier->declarators.empty() || type_of(*earlier) != type_of(statement)) continue;
          const Code added = joined(
              {{","},
               part_of(syntax.code, {statement.declarators.front().all.begin, statement.all.end})});
          changes.push_back({{{{earlier->all.end - 1, earlier->all.end}, added}, {statement.all}}});
          const Code moved =
              joined({part_of(syntax.code, {earlier->all.begin, earlier->all.end - 1}), added});
          changes.push_back({{{earlier->all}, {statement.all, moved}}});
        }
      });
  return changes;
}

Changes inline_functions(const Plan& plan, const Syntax& syntax) {
  Changes changes;
  for (const Function& function : syntax.functions) {
    if (syntax[function.name] == kernel_in(plan)) continue;
    Change change{{{function.all}}};
    const std::vector<std::size_t> calls = syntax.uses_of(function.name, syntax.whole());
    for (const std::size_t call : calls) {
      if (auto edit = inlined(function, call, syntax)) change.edits.push_back(std::move(*edit));
    }
    if (change.edits.size() == calls.size() + 1) changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace clbench::shrink
