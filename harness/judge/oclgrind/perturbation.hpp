#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>
#include "harness/judge/oclgrind/error_bounds.hpp"

namespace clbench::simulator {

/// A set of reals, whatever their signs. It may hold a few that were never added.
class ValueSet {
 public:
  void add(double value) { generations_[slot_of(value)] = generation_; }
  bool holds(double value) const { return generations_[slot_of(value)] == generation_; }
  void clear();

 private:
  static constexpr unsigned slot_bits = 22;
  static std::size_t slot_of(double value);

  std::vector<std::uint8_t> generations_ = std::vector<std::uint8_t>(std::size_t{1} << slot_bits);
  std::uint8_t generation_ = 1;
};

/// Moves each result that may differ between right drivers by a little more than it may, and
/// changes the bits that the specification leaves open. A correctly rounded operation moves only
/// if one of its operands has moved, or if it could have been fused with a multiplication.
class Perturbation {
 public:
  Perturbation(unsigned seed, const FloatingPointRules& rules, const KernelFacts& facts);

  void begin_group();
  void apply(const Executed& executed);

  /// Fills one lane with bits that are far from any other value, as an integer and as a real.
  void leave_open(TypedValue value, unsigned lane);

  std::uint64_t count() const { return count_; }

 private:
  void cross_threshold(const Executed& executed);
  void flush_denormals(const Executed& executed);
  void perturb_arithmetic(const Executed& executed, unsigned lane);
  void perturb_function(const Executed& call, unsigned lane);
  void perturb_second_result(const Executed& call, unsigned lane);
  void perturb_special_values(const Executed& executed, unsigned lane);
  double rounding_error(const Executed& executed, unsigned lane);
  void move(TypedValue value, unsigned lane, double error, bool is_biased);
  void make_arbitrary(TypedValue value, unsigned lane);
  bool has_moved_operand(const Executed& executed, unsigned lane) const;

  /// Returns the bytes of the type whose precision a real of `bytes` may have.
  unsigned precision_of(unsigned bytes) const { return doubles_may_be_floats_ ? 4 : bytes; }
  /// Returns the same bits in both simulations of a pair, so long as they take the same path.
  std::uint64_t next_bits();
  /// Returns a number whose size is between 1/4 and 1, and whose sign is the other one in the other
  /// simulation of the pair.
  double next_factor(bool is_biased);

  unsigned seed_;
  FloatingPointRules rules_;
  bool sums_in_any_order_;
  bool doubles_may_be_floats_;
  ValueSet moved_;             ///< Values are followed by their bits, and so also through memory.
  ValueSet rounded_products_;  ///< An addition could have taken these unrounded.
  std::unordered_map<std::size_t, std::uint64_t> draws_;  ///< by work-item
  std::size_t item_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace clbench::simulator
