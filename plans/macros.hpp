#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clbench {

/// Follows a source's definitions far enough to expand the operand of an `#include`. It evaluates
/// no condition, since those depend on the driver.
class Macros {
 public:
  /// Starts with the `-D` options.
  explicit Macros(std::string_view options);

  /// Takes note of a preprocessor line, which is given without its `#`.
  void read_directive(std::string_view line);

  /// Whether the text starts with a name that has been defined, under any condition.
  bool starts_with_macro(std::string_view text) const;

  /// Returns the text with its macros expanded, or nothing if the result depends on a condition.
  std::optional<std::string> expanded(std::string_view text) const;

 private:
  struct Piece {
    std::string text;
    bool after_space = false;

    bool operator==(const Piece&) const = default;
  };
  using Pieces = std::vector<Piece>;

  struct Macro {
    std::optional<std::vector<std::string>> parameters;
    Pieces body;
    int branch = 0;               ///< the conditional branch that defines it; 0 for none
    bool replaces_other = false;  ///< Where that branch is skipped, another definition holds.
  };

  struct Branch {
    int id = 0;
    std::string unless_defined;  ///< the name that an `#ifndef` tests
  };

  class Expansion;

  static Pieces pieces_of(std::string_view text);
  void define(Pieces line);
  bool is_open(int branch) const;

  std::map<std::string, Macro> macros_;
  std::vector<Branch> open_;
  int branches_ = 0;
};

}  // namespace clbench
