#include "harness/investigate/shrink/expressions.hpp"

#include <algorithm>
#include "support/text.hpp"

namespace clbench::shrink {
namespace {

using Form = Expression::Kind;

constexpr int assigning = 2;

/// Returns how tightly a binary operator binds, or 0 for any other token.
int binding_of(std::string_view token) {
  int binding = 1;
  for (const char* level : {",", "= += -= *= /= %= &= |= ^= <<= >>=", "?", "||", "&&", "|", "^",
                            "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"}) {
    if (std::ranges::count(split(level, " "), token) != 0) return binding;
    ++binding;
  }
  return 0;
}

class ExpressionParser {
 public:
  ExpressionParser(const Syntax& syntax, Range range)
      : syntax_(syntax), at_(range.begin), end_(range.end) {}

  Expression parse(int least = 1) {
    Expression left = unary();
    for (int binding = 0; at_ < end_ && (binding = binding_of(syntax_[at_])) >= least;) {
      const bool chooses = syntax_[at_++] == "?";
      Expression whole{binding == assigning ? Form::assignment : Form::other, left.all};
      whole.operands.push_back(std::move(left));
      if (chooses) {
        whole.operands.push_back(parse());
        at_ = std::min(at_ + 1, end_);
      }
      whole.operands.push_back(parse(binding == assigning || chooses ? binding : binding + 1));
      whole.all.end = at_;
      left = std::move(whole);
    }
    return left;
  }

 private:
  /// Consumes the bracket at the current token, and returns the expressions listed in it.
  std::vector<Expression> inside() {
    std::vector<Expression> items;
    const std::size_t close = std::clamp(syntax_.partner(at_), at_, end_ - 1);
    for (const Range item : syntax_.listed_in({at_ + 1, close}))
      items.push_back(ExpressionParser(syntax_, item).parse());
    at_ = close + 1;
    return items;
  }

  Expression unary() {
    const std::size_t start = at_;
    if (at_ >= end_) return {.all = {end_, end_}};
    const std::string& first = syntax_[at_];
    const bool is_cast = first == "(" && syntax_.starts_type(at_ + 1);
    if (is_cast || first == "sizeof" ||
        std::ranges::count(split("- + ! ~ * & ++ --", " "), first) != 0) {
      at_ = std::min(std::max(at_, syntax_.partner(at_)) + 1, end_);
      Expression operand = unary();
      // A cast that is followed by a bracket is a vector's literal.
      if (is_cast && operand.kind == Form::brackets)
        return {Form::call, {start, at_}, std::move(operand.operands)};
      return {Form::other, {start, at_}, {std::move(operand)}};
    }
    Expression value{.all = {start, start + 1}};
    if (first == "(" || first == "{") {
      value = {first == "(" ? Form::brackets : Form::call, {start, start}, inside()};
    } else {
      ++at_;
    }
    return with_suffixes(std::move(value));
  }

  Expression with_suffixes(Expression value) {
    for (value.all.end = at_; at_ < end_; value.all.end = at_) {
      const std::string& token = syntax_[at_];
      Expression outer{token == "(" ? Form::call : Form::other, value.all};
      if (token != "(" && token != "[" && token != "." && token != "->" && token != "++" &&
          token != "--")
        break;
      if (token != "(") outer.operands.push_back(std::move(value));
      if (token == "(" || token == "[") {
        std::ranges::move(inside(), std::back_inserter(outer.operands));
      } else {
        at_ = std::min(at_ + (token == "." || token == "->" ? 2 : 1), end_);
      }
      value = std::move(outer);
    }
    return value;
  }

  const Syntax& syntax_;
  std::size_t at_;
  std::size_t end_;
};

void descend(const Expression& expression, bool is_whole, bool is_target,
             const std::function<void(bool, const Expression&)>& visit) {
  if (!is_target && !expression.all.empty()) visit(is_whole, expression);
  for (const Expression& operand : expression.operands) {
    const bool first = &operand == expression.operands.data();
    const bool assigns = expression.kind == Form::assignment;
    descend(operand, is_whole && assigns, first && (assigns || is_target), visit);
  }
}

}  // namespace

void for_each_expression(const Syntax& syntax,
                         const std::function<void(bool, const Expression&)>& visit) {
  syntax.for_each_statement([&](const Statement& statement, const Statement&, const Function&) {
    for (const Range range : statement.expressions)
      descend(ExpressionParser(syntax, range).parse(), true, false, visit);
  });
}

}  // namespace clbench::shrink
