#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plans/layout.hpp"
#include "plans/parameters.hpp"
#include "plans/scalar.hpp"
#include "plans/snapshot.hpp"
#include "results/failure.hpp"

namespace clbench {

/// An index into Plan::buffers.
enum class BufferId : std::size_t {};

struct Tolerance {
  double amount = 0;
  bool in_ulps = false;
};

/// The output repeats `pattern`, bit for bit.
struct ExpectedBits {
  Bytes pattern;
};

/// The output's numbers repeat those of `pattern`, which is of the output's type. Any NaN stands
/// for any other, so the output must not start as the poison where one is expected.
struct ExpectedNumbers {
  Bytes pattern;
  Tolerance tolerance;
  bool padded = false;             ///< every fourth element is the padding of a vector of three
  bool flushes_denormals = false;  ///< the device may give 0 for a denormal float
};

/// Each float or double of the output is near an exact value, by an absolute tolerance of its own.
struct ExpectedReals {
  std::vector<double> values;
  std::vector<double> tolerances;
};

/// The output is what a referee left there, give or take what arithmetic allows.
struct ExpectedSnapshot {
  Snapshot values;
  Layout layout;
  double ulps = 0;      ///< for every floating-point number
  double absolute = 0;  ///< for every number
  /// For each number, in its own type and place, a further tolerance. One that is infinite, or has
  /// all its bits set, accepts any value. Empty for none.
  Snapshot slack;
  std::uint64_t outliers = 0;  ///< how many numbers may be beyond all that
};

/// Any values are right, so long as the output is no longer `before`.
struct ExpectedChange {
  Snapshot before;
};

struct ExpectedOutput {
  BufferId buffer{};
  Scalar type = Scalar::u8;
  std::string name;  ///< for messages
  std::variant<ExpectedBits, ExpectedNumbers, ExpectedReals, ExpectedSnapshot, ExpectedChange>
      values;
};

/// What one kernel must leave in its outputs.
struct Assertion {
  std::string kernel;
  std::vector<ExpectedOutput> outputs;
  std::string title;         ///< for messages; may be empty
  bool must_differ = false;  ///< it holds only if some value is not as listed
};

/// A family's own check, for outputs that are too many or too costly to list. The parameters hold
/// all that it needs, so it reads no file.
struct BuiltInCheck {
  std::string family;
  Parameters parameters;
};

/// How a plan's outputs are judged. An empty one accepts any.
struct Oracle {
  std::vector<Assertion> assertions;
  std::optional<BuiltInCheck> check;
  std::string citation;             ///< the rule that a wrong result breaks, or empty
  std::vector<std::string> prints;  ///< lines that the kernels must print, in any order
  /// Why a broken assertion blames no driver, and makes the case `differs`; empty if it does blame.
  std::string doubt;
  std::string finding;  ///< what a run that breaks nothing should say of how far it was checked
  Status status_if_met = Status::pass;  ///< of such a run: `pass`, `unchecked` or `differs`
};

}  // namespace clbench
