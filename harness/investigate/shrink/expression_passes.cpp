#include "harness/investigate/shrink/passes.hpp"

#include <algorithm>
#include <cctype>
#include "harness/investigate/shrink/expressions.hpp"
#include "support/text.hpp"

namespace clbench::shrink {
namespace {

bool is_among(const std::string& token, std::string_view words) {
  return std::ranges::count(split(words, " "), token) != 0;
}

bool is_literal(const std::string& token) {
  return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) != 0;
}

/// A barrier has no value, and an assignment is its statement's whole point.
bool has_value(const Expression& expression, const Syntax& syntax) {
  const std::string& first = syntax[expression.all.begin];
  return expression.kind != Expression::Kind::assignment && first != "barrier" &&
         !first.starts_with("CLK_") && first != "{";
}

}  // namespace

Changes flatten_expressions(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  for_each_expression(syntax, [&](bool is_whole, const Expression& expression) {
    const bool is_assigned = syntax[expression.all.begin - 1].ends_with('=');
    if (is_whole && is_assigned && has_value(expression, syntax) &&
        expression.kind != Expression::Kind::atom)
      changes.push_back({{{expression.all, {"1"}}}});
  });
  return changes;
}

Changes simplify_expressions(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  for_each_expression(syntax, [&](bool, const Expression& expression) {
    const auto become = [&](Code code) {
      changes.push_back({{{expression.all, std::move(code)}}});
    };
    const std::string& first = syntax[expression.all.begin];
    if (expression.kind == Expression::Kind::assignment) {
      const std::size_t sign = expression.operands[0].all.end;
      if (syntax[sign] != "=") changes.push_back({{{{sign, sign + 1}, {"="}}}});
    }
    if (!has_value(expression, syntax) ||
        (is_literal(first) && expression.kind == Expression::Kind::atom))
      return;
    // The expression inside the brackets is simplified in its own turn.
    if (expression.kind == Expression::Kind::brackets && expression.operands.size() == 1) return;
    if (expression.kind != Expression::Kind::atom) become({"0"});
    for (const Expression& operand : expression.operands) {
      if (!is_literal(syntax[operand.all.begin]) || operand.kind != Expression::Kind::atom)
        become(part_of(syntax.code, operand.all));
    }
    become({"1"});
  });
  return changes;
}

Changes remove_noise(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  for (std::size_t at = 0; at < syntax.code.size(); ++at) {
    const std::string& token = syntax[at];
    // A function that is only `inline` has no definition to call.
    const bool is_needed =
        token == "static" && (syntax[at - 1] == "inline" || syntax[at + 1] == "inline");
    if (!is_needed &&
        is_among(token,
                 "const volatile restrict __restrict __restrict__ inline static private __private"))
      changes.push_back({{{{at, at + 1}}}});
    if (is_among(token, "__kernel __global __local __constant __read_only __write_only"))
      changes.push_back({{{{at, at + 1}, {token.substr(2)}}}});
    if (token == "__attribute__" && syntax[at + 1] == "(")
      changes.push_back({{{{at, syntax.partner(at + 1) + 1}}}});
    if (token.ends_with('\n') && !token.starts_with("#if") && !token.starts_with("#e"))
      changes.push_back({{{{at, at + 1}}}});
    if (token == "unsigned" && syntax[at + 1] == "int")
      changes.push_back({{{{at, at + 2}, {"uint"}}}});
  }
  for_each_expression(syntax, [&](bool, const Expression& expression) {
    const auto [begin, end] = expression.all;
    if (expression.kind != Expression::Kind::brackets || expression.operands.size() != 1) return;
    const Expression& inner = expression.operands[0];
    const bool binds_tightly =
        inner.kind != Expression::Kind::other && inner.kind != Expression::Kind::assignment;
    const bool stands_alone = is_among(syntax[begin - 1], "( [ , = += -= *= ^= |= &= return") &&
                              is_among(syntax[end], ") ] , ;");
    if (binds_tightly || stands_alone)
      changes.push_back({{{{begin, begin + 1}}, {{end - 1, end}}}});
  });
  return changes;
}

Changes lower_numbers(const Plan& /*plan*/, const Syntax& syntax) {
  Changes changes;
  for (std::size_t at = 0; at < syntax.code.size(); ++at) {
    const std::string& token = syntax[at];
    if (!is_literal(token) || token.size() == 1) continue;
    const std::string digits = token.substr(0, token.find_first_not_of("0123456789"));
    for (const std::string& lower :
         std::set<std::string>{digits.size() < 3 ? digits : "1", digits.size() > 1 ? "2" : digits,
                               digits.size() > 1 ? "8" : digits}) {
      if (lower != token) changes.push_back({{{{at, at + 1}, {lower}}}});
    }
  }
  return changes;
}

}  // namespace clbench::shrink
