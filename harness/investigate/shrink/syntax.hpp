#pragma once

#include <functional>
#include <set>
#include "harness/investigate/shrink/code.hpp"

namespace clbench::shrink {

struct Declarator {
  Range all;
  std::size_t name = 0;
  Range value;  ///< empty if it is given none
};

struct Statement {
  enum class Kind { block, branch, loop, choice, label, declaration, plain };
  Kind kind = Kind::plain;
  Range all;
  std::vector<Range> expressions;   ///< its own, and not its children's
  std::vector<Statement> children;  ///< a `for` has its start and then its body
  std::vector<Declarator> declarators;
};

struct Function {
  Range all;
  std::size_t name = 0;
  std::vector<Range> parameters;
  Statement body;
};

/// As much of C's grammar as the passes need. It never fails: what it misreads gives candidates
/// that do not compile.
class Syntax {
 public:
  explicit Syntax(Code tokens);

  /// Visits each statement in the order of the source, with the one that holds it.
  void for_each_statement(const std::function<void(const Statement&, const Statement& parent,
                                                   const Function&)>& visit) const;

  /// Returns the pieces of `range` between commas that are in no bracket.
  std::vector<Range> listed_in(Range range) const;

  /// Returns the other bracket of a pair.
  std::size_t partner(std::size_t at) const { return partners_[at]; }

  bool starts_type(std::size_t at) const;
  bool is_name(std::size_t at) const;

  /// Returns where the name at `name` stands in `range`, but for itself and for members.
  std::vector<std::size_t> uses_of(std::size_t name, Range range) const;

  const std::string& operator[](std::size_t at) const;
  Range whole() const { return {0, code.size()}; }

  const Code code;
  std::vector<Function> functions;
  std::vector<Statement> globals;  ///< declarations and directives outside the functions

 private:
  std::size_t past(std::size_t at) const;
  std::size_t next(std::string_view token, Range range) const;
  Statement statement_at(Range rest);
  Statement control_at(Range rest);
  Statement simple_at(Range rest);

  std::vector<std::size_t> partners_;
  std::set<std::string> type_names_;
};

/// Returns the edit that removes one of a list's items with its comma.
Edit without_item(const std::vector<Range>& items, std::size_t index);

}  // namespace clbench::shrink
