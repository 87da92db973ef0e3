#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plans/parameters.hpp"
#include "plans/scalar.hpp"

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

struct ExpectedOutput {
  BufferId buffer{};
  Scalar type = Scalar::u8;
  std::string name;  ///< for messages
  std::variant<ExpectedBits, ExpectedNumbers, ExpectedReals> values;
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
};

}  // namespace clbench
