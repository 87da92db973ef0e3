#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "support/error.hpp"

namespace clbench {

/// A parameter that is missing, mistyped or impossible. The settings add the file and the line.
class ParameterError : public InputError {
 public:
  ParameterError(std::string key, const std::string& cause);
  const std::string& key() const { return key_; }

 private:
  std::string key_;
};

/// A case's named values. A nested table's keys are dotted, as in "grid.step".
/// Each getter throws ParameterError for a missing key or another type.
class Parameters {
 public:
  using Value = std::variant<bool, std::int64_t, double, std::string, std::vector<double>>;
  using Map = std::map<std::string, Value>;

  Parameters() = default;
  Parameters(std::initializer_list<Map::value_type> values) : values_(values) {}
  explicit Parameters(Map values) : values_(std::move(values)) {}

  bool has(const std::string& key) const { return values_.contains(key); }
  bool flag(const std::string& key) const;
  /// A whole number from `least` to `most`.
  std::size_t count(const std::string& key, std::size_t least, std::size_t most) const;
  /// A finite number.
  double number(const std::string& key) const;
  /// Finite numbers; a single one counts as a list of one.
  std::vector<double> numbers(const std::string& key) const;
  const std::string& text(const std::string& key) const;
  /// A text that is one of `choices`.
  const std::string& choice(const std::string& key, const std::vector<std::string>& choices) const;

  /// These values, and those of `defaults` for the keys that they lack.
  Parameters with_defaults(const Parameters& defaults) const;
  const Map& values() const { return values_; }

 private:
  template <class T>
  const T& get(const std::string& key, const char* kind) const;

  Map values_;
};

}  // namespace clbench
