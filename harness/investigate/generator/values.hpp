#pragma once

// OpenCL C's integers and their vectors. Each piece of a kernel is made as its text and, beside
// that, as the function that evaluates it.

#include <array>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "plans/scalar.hpp"

namespace clbench::generator {

/// This type holds any lane's number, and the product of two signed ones.
__extension__ using Wide = __int128;

struct Type {
  Scalar scalar = Scalar::u32;
  unsigned lanes = 1;

  unsigned bits() const { return 8 * static_cast<unsigned>(size_of(scalar)); }
  bool is_signed() const { return static_cast<int>(scalar) % 2 == 0; }
  /// Returns whether C computes with this type as an `int`.
  bool is_promoted() const { return lanes == 1 && bits() < 32; }
  Type as_signed() const { return {Scalar{static_cast<int>(scalar) & ~1}, lanes}; }
  Type as_unsigned() const { return {Scalar{static_cast<int>(scalar) | 1}, lanes}; }
  Type with_lanes(unsigned count) const { return {scalar, count}; }
  /// Returns the number of lanes as text, or "" for a scalar.
  std::string suffix() const { return lanes == 1 ? "" : std::to_string(lanes); }
  std::string name() const { return std::string(c_name_of(scalar)) + suffix(); }

  Wide least() const { return is_signed() ? -(Wide{1} << (bits() - 1)) : 0; }
  Wide most() const { return least() + (Wide{1} << bits()) - 1; }
  Wide wrapped(Wide number) const;
  Wide saturated(Wide number) const;

  bool operator==(const Type&) const = default;
};

inline constexpr Type uint_type{};

/// A scalar's or a vector's value. Each lane is within its type's range.
using Lanes = std::array<Wide, 16>;

/// An index into a work-item's variables, or into the memory that all share.
using Slot = std::size_t;

struct WorkItem {
  std::vector<Lanes> private_memory;
  std::vector<Lanes>* shared = nullptr;
};

/// An expression has no side effect, and its text needs no parentheses around it.
struct Expression {
  Type type;
  std::string text;
  std::function<Lanes(WorkItem&)> value;
};

/// An expression that can be assigned to.
struct Lvalue {
  Type type;
  std::string text;
  std::function<Lanes&(WorkItem&)> lanes;

  Expression read() const { return {type, text, lanes}; }
};

/// The work-items of one group that have reached a statement.
using ActiveItems = std::vector<WorkItem*>;

/// Work-items run a statement in step, which gives the one right result since there is no race.
/// Those that jump are taken out of the active ones.
struct Statement {
  std::string text;
  std::function<void(ActiveItems&)> run = [](ActiveItems&) {};
};

using LaneFunction = std::function<Wide(Wide, Wide, Wide)>;

/// Applies `function` to each lane of up to three operands, and wraps the result to `type`.
Expression lanewise(Type type, std::string text, std::vector<Expression> operands,
                    LaneFunction function);

/// Puts the operation in `text` in parentheses, and casts it back if C has promoted it.
std::string enclosed(Type type, const std::string& text);

Expression literal(Type type, const Lanes& lanes);
Expression literal(Type type, Wide each);

/// Converts modulo the new type's range. C leaves that to the implementation for a signed type, so
/// such a conversion goes through the unsigned one.
Expression converted(const Expression& from, Scalar to);

/// Returns the plainest mix of two values of one type. It stands in for a construct that is left
/// out.
Expression mixed(const Expression& a, const Expression& b);

/// Reduces the number to a `uint` below `count`.
Expression below(const Expression& number, std::size_t count);

Statement assignment(const Lvalue& lvalue, const Expression& value);
Statement sequence(std::vector<Statement> statements);

/// `{ text }`, indented.
std::string braced(const std::string& text);

}  // namespace clbench::generator
