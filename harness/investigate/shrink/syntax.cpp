#include "harness/investigate/shrink/syntax.hpp"

#include <algorithm>
#include <cctype>
#include "plans/scalar.hpp"
#include "support/text.hpp"

namespace clbench::shrink {

using Kind = Statement::Kind;

Syntax::Syntax(Code tokens) : code(std::move(tokens)), partners_(code.size()) {
  for (const std::string_view word :
       split("void bool unsigned signed size_t ptrdiff_t intptr_t uintptr_t struct union enum "
             "typedef const volatile restrict "
             "static inline extern kernel __kernel global __global local __local constant "
             "__constant private __private read_only __read_only write_only __write_only "
             "sampler_t event_t __attribute__",
             " "))
    type_names_.emplace(word);
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < code.size(); ++at) {
    partners_[at] = at;
    if (code[at] == "(" || code[at] == "[" || code[at] == "{") open.push_back(at);
    if ((code[at] != ")" && code[at] != "]" && code[at] != "}") || open.empty()) continue;
    partners_[partners_[at] = open.back()] = at;
    open.pop_back();
  }
  for (std::size_t at = 0; at < code.size();) {
    std::size_t end = at;
    while (end < code.size() && code[end] != ";" &&
           !(code[end] == "{" && end > at && code[end - 1] == ")"))
      end = past(end);
    if (code[at].ends_with('\n') || (*this)[end] != "{") {
      at = globals.emplace_back(simple_at({at, code.size()})).all.end;
      continue;
    }
    // Attributes may follow the parameters.
    std::size_t bracket = partner(end - 1);
    while (bracket > at + 2 && code[bracket - 1] == "__attribute__" && code[bracket - 2] == ")")
      bracket = partner(bracket - 2);
    Function function{{at, past(end)},
                      std::max(bracket, at + 1) - 1,
                      listed_in({bracket + 1, partner(bracket)}),
                      statement_at({end, code.size()})};
    if (function.parameters.size() == 1 && part_of(code, function.parameters[0]) == Code{"void"})
      function.parameters.clear();
    at = functions.emplace_back(std::move(function)).all.end;
  }
}

const std::string& Syntax::operator[](std::size_t at) const {
  static const std::string none;
  return at < code.size() ? code[at] : none;
}

std::size_t Syntax::past(std::size_t at) const {
  return at < code.size() ? std::max(at, partners_[at]) + 1 : code.size();
}

std::size_t Syntax::next(std::string_view token, Range range) const {
  while (range.begin < range.end && code[range.begin] != token) range.begin = past(range.begin);
  return std::min(range.begin, range.end);
}

std::vector<Range> Syntax::listed_in(Range range) const {
  std::vector<Range> items;
  for (; !range.empty(); range.begin = items.back().end + 1)
    items.push_back({range.begin, next(",", range)});
  return items;
}

bool Syntax::starts_type(std::size_t at) const {
  const std::string& word = (*this)[at];
  return type_names_.contains(word) ||
         scalar_with_c_name(
             std::string_view(word).substr(0, word.find_last_not_of("0123456789") + 1)) ||
         (word.starts_with("image") && word.ends_with("_t"));
}

bool Syntax::is_name(std::size_t at) const {
  const std::string& word = (*this)[at];
  return !word.empty() &&
         (std::isalpha(static_cast<unsigned char>(word[0])) != 0 || word[0] == '_');
}

std::vector<std::size_t> Syntax::uses_of(std::size_t name, Range range) const {
  std::vector<std::size_t> uses;
  for (std::size_t at = range.begin; at < range.end; ++at) {
    if (at != name && code[at] == code[name] && (*this)[at - 1] != "." && (*this)[at - 1] != "->")
      uses.push_back(at);
  }
  return uses;
}

Statement Syntax::statement_at(Range rest) {
  const std::size_t at = rest.begin;
  const std::string& first = (*this)[at];
  if (rest.empty()) return {.all = {rest.end, rest.end}};
  if (first == "{") {
    Statement block{Kind::block, {at, past(at)}};
    for (Range inside{at + 1, partner(at)}; !inside.empty();
         inside.begin = block.children.back().all.end)
      block.children.push_back(statement_at(inside));
    return block;
  }
  if (first == "case" || (is_name(at) && (*this)[at + 1] == ":"))
    return {Kind::label, {at, std::min(next(":", rest) + 1, rest.end)}};
  const bool is_control =
      first == "do" ||
      ((first == "if" || first == "for" || first == "while" || first == "switch") &&
       (*this)[at + 1] == "(");
  return is_control ? control_at(rest) : simple_at(rest);
}

Statement Syntax::control_at(Range rest) {
  const std::size_t at = rest.begin;
  const std::string& first = code[at];
  Statement control{first == "if"       ? Kind::branch
                    : first == "switch" ? Kind::choice
                                        : Kind::loop,
                    {at, at}};
  const auto add_child = [&](Range from) {
    return control.all.end = control.children.emplace_back(statement_at(from)).all.end;
  };
  if (first == "do") {
    const std::size_t tail = add_child({at + 1, rest.end});
    control.all.end = std::min(next(";", {tail, rest.end}) + 1, rest.end);
    if ((*this)[tail + 1] == "(") control.expressions = {{tail + 2, partner(tail + 1)}};
    return control;
  }
  Range head{at + 2, partner(at + 1)};
  if (first == "for") {
    head.begin = add_child(head);
    control.expressions.push_back({head.begin, next(";", head)});
    head.begin = control.expressions.back().end + 1;
  }
  control.expressions.push_back(head);
  if (const std::size_t end = add_child({past(at + 1), rest.end});
      first == "if" && end < rest.end && code[end] == "else")
    add_child({end + 1, rest.end});
  return control;
}

Statement Syntax::simple_at(Range rest) {
  std::size_t at = rest.begin;
  if (code[at].ends_with('\n')) return {.all = {at, at + 1}};
  const std::size_t end = next(";", rest);
  Statement simple{.all = {at, std::min(end + 1, rest.end)}};
  if (!starts_type(at)) {
    if (code[at] != "goto" && code[at] != "break" && code[at] != "continue")
      simple.expressions = {{code[at] == "return" ? at + 1 : at, end}};
    return simple;
  }
  simple.kind = Kind::declaration;
  while (at < end && (starts_type(at) || code[at] == "{")) {
    const bool takes_one = code[at] == "__attribute__" || code[at] == "struct" ||
                           code[at] == "union" || code[at] == "enum";
    at = past(takes_one ? at + 1 : at);
  }
  for (const Range item : listed_in({at, end})) {
    std::size_t name = item.begin;
    while (name + 1 < item.end && (!is_name(name) || starts_type(name))) ++name;
    const Range value{next("=", item) + 1, item.end};
    simple.declarators.push_back({item, name, value});
    if (!value.empty()) simple.expressions.push_back(value);
    if (code[rest.begin] == "typedef") type_names_.insert(code[name]);
  }
  return simple;
}

void Syntax::for_each_statement(
    const std::function<void(const Statement&, const Statement&, const Function&)>& visit) const {
  for (const Function& function : functions) {
    const std::function<void(const Statement&)> descend = [&](const Statement& parent) {
      for (const Statement& child : parent.children) {
        visit(child, parent, function);
        descend(child);
      }
    };
    descend(function.body);
  }
}

Edit without_item(const std::vector<Range>& items, std::size_t index) {
  if (index > 0) return {{items[index - 1].end, items[index].end}};
  return {{items[0].begin, items.size() > 1 ? items[1].begin : items[0].end}};
}

}  // namespace clbench::shrink
