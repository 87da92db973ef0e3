#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "plans/plan.hpp"

namespace clbench {

/// Compares the elements of one output, and keeps what a report needs of the bad ones.
class ElementChecker {
 public:
  /// `name` is the buffer's and `kernel` its writer's. `outputs` must outlive this.
  ElementChecker(const Outputs& outputs, BufferId buffer, Scalar type, std::string name,
                 std::string kernel);

  std::size_t size() const { return got_.size() / width_; }

  /// An element of a float or double output.
  double got(std::size_t index) const {
    return type_ == Scalar::f32 ? view_as<float>(got_)[index] : view_as<double>(got_)[index];
  }

  /// Whether an element of a float or double output is within `tolerance`. NaN never is.
  bool expect_near(std::size_t index, double expected, double tolerance) {
    ++mismatch_.total;
    if (std::abs(got(index) - expected) <= tolerance) return true;
    reject(index, expected, tolerance);
    return false;
  }

  /// Whether an element of any type is within `tolerance` of the one at `expected`. An infinity
  /// matches only itself. Only where a NaN is expected does one pass, and the poison never does.
  bool expect_element(std::size_t index, const std::uint8_t* expected, double tolerance = 0);

  /// Expects the whole output to be `pattern` over and over, bit for bit.
  void expect_repeated(const Bytes& pattern);

  /// Nothing if every expectation held.
  std::optional<Mismatch> mismatch() const;

 private:
  void reject(std::size_t index, double expected, double tolerance);
  void reject(std::size_t index, const std::uint8_t* expected, double tolerance);
  std::span<const std::uint8_t> element(std::size_t index) const;
  bool poisoned(std::size_t index) const;

  std::span<const std::uint8_t> got_;
  Scalar type_;
  std::size_t width_;
  std::string name_;
  Mismatch mismatch_;
};

}  // namespace clbench
