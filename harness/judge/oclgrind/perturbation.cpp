#include "harness/judge/oclgrind/perturbation.hpp"

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <list>
#include "harness/judge/oclgrind/corrections.hpp"
#include "harness/judge/oclgrind/images.hpp"
#include "plans/plan.hpp"

namespace clbench::simulator {
namespace {

/// Every move is this much larger than its bound. A few random moves then outweigh what a driver's
/// own rounding does, even where some of them cancel.
constexpr double extra_ulps = 8;

bool is_exact_sum(double a, double b, double sum) { return sum - a == b && sum - b == a; }
bool is_exact_product(double a, double b, double product) { return std::fma(a, b, -product) == 0; }
bool is_small_integer(double value) {
  return value == std::trunc(value) && std::abs(value) < 0x1p16;
}

bool is_power_of_two(double value) {
  int exponent = 0;
  return std::abs(std::frexp(value, &exponent)) == 0.5;
}

bool is_denormal(double value, unsigned bytes) {
  return value != 0 && std::abs(value) < (bytes == 4 ? FLT_MIN : DBL_MIN);
}

bool is_arithmetic(const Executed& executed) {
  const int opcode = executed.opcode;
  return opcode == op_fadd || opcode == op_fsub || opcode == op_fmul || opcode == op_fdiv ||
         opcode == op_narrow_real || opcode == op_widen_real || executed.builtin.is({"mad", "fma"});
}

bool has_threshold(const Executed& executed) {
  const int opcode = executed.opcode;
  return opcode == op_to_signed || opcode == op_to_unsigned || opcode == op_compare_reals ||
         (executed.builtin.takes_reals() &&
          (executed.builtin.converts_to_integer() ||
           executed.builtin.is({"floor", "ceil", "trunc", "round", "rint"})));
}

/// Calls `visit(operand)` for each operand that is made of reals.
template <class Visit>
void for_each_real_operand(const Executed& executed, Visit visit) {
  for (unsigned index = 0; index < executed.operand_count(); ++index) {
    if (is_real(LLVMGetOperand(executed.instruction, index))) visit(executed.operand(index));
  }
}

template <class Test>
bool any_real_operand(const Executed& executed, unsigned lane, Test test) {
  bool found = false;
  for_each_real_operand(executed, [&](const TypedValue& operand) {
    found = found || test(operand.getFloat(lane % operand.num));
  });
  return found;
}

}  // namespace

std::size_t ValueSet::slot_of(double value) {
  return random_bits(0, std::bit_cast<std::uint64_t>(std::abs(value))) >> (64 - slot_bits);
}

void ValueSet::clear() {
  if (++generation_ != 0) return;
  std::ranges::fill(generations_, 0);
  generation_ = 1;
}

Perturbation::Perturbation(unsigned seed, const FloatingPointRules& rules, const KernelFacts& facts)
    : seed_(seed),
      rules_(rules),
      sums_in_any_order_(rules.relaxed || facts.has_exchanges),
      doubles_may_be_floats_(rules.single_literals) {}

void Perturbation::begin_group() {
  moved_.clear();
  rounded_products_.clear();
  draws_.clear();
}

std::uint64_t Perturbation::next_bits() {
  return random_bits(random_bits(seed_ / 2, item_), draws_[item_]++);
}

double Perturbation::next_factor(bool is_biased) {
  if (seed_ >= Variation::first_threshold_seed) return 0;
  const std::uint64_t bits = next_bits();
  const double sign = seed_ % 2 == 0 ? 1 : -1;
  // A driver's function may always err to one side, and so does every such move of the first pair.
  if (is_biased && seed_ < 2) return sign;
  return ((bits & 1) != 0 ? sign : -sign) *
         (0.25 + 0.75 * static_cast<double>(bits >> 11) * 0x1p-53);
}

void Perturbation::move(TypedValue value, unsigned lane, double error, bool is_biased) {
  const double before = value.getFloat(lane);
  const double factor = next_factor(is_biased);
  if (error == 0 || !std::isfinite(before)) return;
  value.setFloat(before + factor * error, lane);
  moved_.add(value.getFloat(lane));
  ++count_;
}

void Perturbation::leave_open(TypedValue value, unsigned lane) {
  const std::uint64_t sign_bit = std::uint64_t{1} << (8 * value.size - 1);
  value.setUInt(seed_ % 2 == 0 ? sign_bit - 1 : sign_bit, lane);
  ++count_;
}

void Perturbation::make_arbitrary(TypedValue value, unsigned lane) {
  constexpr std::array<double, 6> values{0, NAN, 1e30, -1e30, 1, -1};
  value.setFloat(values.at(seed_ % values.size()), lane);
  ++count_;
}

bool Perturbation::has_moved_operand(const Executed& executed, unsigned lane) const {
  return any_real_operand(executed, lane, [&](double value) { return moved_.holds(value); });
}

/// Many terms of a sum may lie on a threshold, as whole numbers do that were divided and multiplied
/// again. A driver can tip them all one way, which random moves would never do.
void Perturbation::cross_threshold(const Executed& executed) {
  TypedValue operand = executed.operand(0);
  const SavedOperand saved(operand);
  const double ulps = operand.size == 4 ? 32 : 1024;
  for (unsigned lane = 0; lane < operand.num; ++lane) {
    const double value = operand.getFloat(lane);
    if (!std::isfinite(value) || !has_moved_operand(executed, lane)) continue;
    // A small whole number may be what is left of a difference of large ones.
    const double size =
        std::abs(value) + (executed.opcode == op_compare_reals || value == 0 ? 0 : 256);
    operand.setFloat(
        value + (seed_ % 2 == 0 ? ulps : -ulps) * ulp_of(size, precision_of(operand.size)), lane);
    ++count_;
  }
  executed.run_again();
  correct(executed);
}

void Perturbation::flush_denormals(const Executed& executed) {
  const auto is_flushed = [&](const TypedValue& value, unsigned lane) {
    return (value.size == 4 ? rules_.flushes_floats : rules_.flushes_doubles) &&
           is_denormal(value.getFloat(lane), value.size);
  };
  const auto flush = [&](TypedValue value, unsigned lane) {
    value.setFloat(std::copysign(0, value.getFloat(lane)), lane);
    ++count_;
  };
  std::list<SavedOperand> saved;
  for_each_real_operand(executed, [&](const TypedValue& operand) {
    for (unsigned lane = 0; lane < operand.num; ++lane) {
      if (!is_flushed(operand, lane)) continue;
      saved.emplace_front(operand);
      flush(operand, lane);
    }
  });
  if (!saved.empty()) {
    executed.run_again();
    correct(executed);
  }
  // The latest is restored first, since two may be of one operand.
  while (!saved.empty()) saved.pop_front();
  for (unsigned lane = 0; lane < executed.result.num && is_real(executed.instruction); ++lane) {
    if (is_flushed(executed.result, lane)) flush(executed.result, lane);
  }
}

/// Returns how far another way of evaluating the expression could round a basic operation's result.
double Perturbation::rounding_error(const Executed& executed, unsigned lane) {
  const unsigned bytes = precision_of(executed.result.size);
  const double result = executed.result.getFloat(lane);
  const double a = executed.real(0, lane);
  const double own = ulp_of(result, bytes);
  const bool may_differ =
      rules_.relaxed || bytes != executed.result.size || has_moved_operand(executed, lane);
  if (bytes != executed.result.size && result != static_cast<float>(result))
    return std::max(own,
                    executed.opcode == op_fadd || executed.opcode == op_fsub ? ulp_of(a, 4) : 0);
  if (executed.opcode == op_widen_real)  // It may be compared with a literal that is a float.
    return bytes == 4 && !is_small_integer(2 * result) ? own : 0;
  if (executed.opcode == op_narrow_real) return may_differ && result != a ? own : 0;
  const double b = executed.opcode == op_fsub ? -executed.real(1, lane) : executed.real(1, lane);
  if (executed.opcode == op_fdiv) {
    const bool is_rounded = !rules_.relaxed && (bytes == 8 || rules_.exact_division);
    if (a == 0 || is_power_of_two(b)) return 0;
    return is_rounded ? (may_differ ? own : 0) : own * (1 + 2.5 / extra_ulps);
  }
  if (executed.opcode == op_fmul) {
    if (is_exact_product(a, b, result)) return 0;
    rounded_products_.add(result);
    return may_differ ? own : 0;
  }
  const bool is_sum = executed.opcode != op_call;
  const double left = is_sum ? a : (bytes == 4 ? static_cast<float>(a * b) : a * b);
  const double right = is_sum ? b : executed.real(2, lane);
  const bool is_fused = executed.builtin.name == "fma" && !rules_.relaxed;
  if (is_fused) return may_differ && result != 0 ? own : 0;
  const bool left_is_rounded =
      is_sum ? rounded_products_.holds(left) : !is_exact_product(a, b, left);
  const double fusing = std::max(left_is_rounded ? ulp_of(left, bytes) : 0,
                                 rounded_products_.holds(right) ? ulp_of(right, bytes) : 0);
  if (left == 0 || right == 0) {
    // The sum is its other term, which a later addition may still take unrounded.
    if (fusing > 0) rounded_products_.add(result);
    return may_differ ? fusing : 0;
  }
  if (sums_in_any_order_ && result != 0 && !(is_small_integer(left) && is_small_integer(right)))
    return std::max({own, ulp_of(left, bytes), ulp_of(right, bytes)});
  return std::max(fusing,
                  (may_differ || fusing > 0) && !is_exact_sum(left, right, result) ? own : 0);
}

void Perturbation::perturb_arithmetic(const Executed& executed, unsigned lane) {
  if (executed.opcode == op_fdiv && rules_.relaxed && executed.result.size == 4 &&
      std::abs(executed.real(1, lane)) > 0x1p126)
    return make_arbitrary(executed.result, lane);
  // A product that overflows by itself may give a finite sum when it is fused.
  if (executed.builtin.name == "mad" && executed.result.size == 4 &&
      std::isfinite(executed.result.getFloat(lane)) &&
      std::abs(executed.real(0, lane) * executed.real(1, lane)) > FLT_MAX)
    return make_arbitrary(executed.result, lane);
  // A long sum in another order loses the bias that rounding gave this one.
  const bool is_biased = executed.opcode == op_fdiv || sums_in_any_order_;
  const double scale =
      sums_in_any_order_ && seed_ < 2 && executed.opcode != op_fdiv ? 1 : extra_ulps;
  move(executed.result, lane, scale * rounding_error(executed, lane), is_biased);
}

void Perturbation::perturb_second_result(const Executed& call, unsigned lane) {
  const TypedValue& result = call.result;
  if (call.builtin.name == "remquo") {
    // Only the sign and the lowest seven bits of the quotient are specified.
    TypedValue quotient = call.pointee(2, 4, result.num);
    if (quotient.num == 0) return;
    if (std::isnan(result.getFloat(lane))) return leave_open(quotient, lane);
    const double ratio = call.real(0, lane) / call.real(1, lane);
    if (std::abs(ratio) >= 0x1p50) return leave_open(quotient, lane);
    if (std::abs(ratio) < 127) return;
    quotient.setSInt(quotient.getSInt(lane) + (ratio < 0 ? -0x7fffff80 : 0x7fffff80), lane);
    ++count_;
  } else if (call.builtin.name == "lgamma_r" && !std::isfinite(result.getFloat(lane))) {
    if (const TypedValue sign = call.pointee(1, 4, result.num); sign.num > 0)
      leave_open(sign, lane);
  }
}

void Perturbation::perturb_function(const Executed& call, unsigned lane) {
  perturb_second_result(call, lane);
  const auto bound = error_bound(call, lane, rules_);
  const unsigned bytes = precision_of(call.result.size);
  const auto error_at = [&](double value) {
    const double ulps = bound ? bound->ulps + extra_ulps : extra_ulps;
    return (value == 0 ? 0 : ulps * ulp_of(value, bytes)) + (bound ? bound->absolute : 0);
  };
  const bool rounds =
      call.builtin.is({"sqrt", "fdim"}) || call.builtin.name.starts_with("convert_float");
  if (bound && bound->is_open) {
    make_arbitrary(call.result, lane);
  } else if (bound || (rounds && has_moved_operand(call, lane))) {
    move(call.result, lane, error_at(call.result.getFloat(lane)), true);
  }
  if (call.builtin.name != "sincos") return;
  if (const TypedValue cosine = call.pointee(1, call.result.size, call.result.num); cosine.num > 0)
    move(cosine, lane, error_at(cosine.getFloat(lane)), true);
}

/// Changes what is open about NaNs, infinities and the sign of zero.
void Perturbation::perturb_special_values(const Executed& executed, unsigned lane) {
  TypedValue& result = executed.result;
  const bool takes_special =
      any_real_operand(executed, lane, [](double value) { return !std::isfinite(value); });
  if (!is_real(executed.instruction)) {
    const bool compares =
        executed.opcode == op_compare_reals || executed.builtin.name.starts_with("is");
    if (executed.builtin.name == "ilogb" && (takes_special || executed.real(0, lane) == 0)) {
      leave_open(result, lane);
    } else if (takes_special && rules_.finite_only && compares && seed_ % 2 == 1) {
      const std::int64_t truth = result.num > 1 ? -1 : 1;
      result.setSInt(result.getUInt(lane) == 0 ? truth : 0, lane);
      ++count_;
    }
    return;
  }
  const double value = result.getFloat(lane);
  const bool takes_nan =
      takes_special && any_real_operand(executed, lane, [](double x) { return std::isnan(x); });
  if ((rules_.finite_only && (takes_special || !std::isfinite(value))) ||
      (takes_nan && executed.builtin.is({"min", "max", "clamp", "smoothstep"}))) {
    make_arbitrary(result, lane);
  } else if (std::isnan(value) && !executed.builtin.is({"fabs", "copysign"})) {
    // These are NaNs with no bit of sign or payload in common.
    const unsigned bits = 8 * result.size;
    const std::uint64_t all = ~std::uint64_t{0} >> (64 - bits);
    const std::uint64_t quiet = bits == 32 ? 0x7fc00000 : 0x7ff8000000000000;
    result.setUInt(std::array{all >> 1, all, quiet}.at(seed_ % 3), lane);
    ++count_;
  } else if (value == 0 && seed_ % 2 == 1 &&
             (rules_.no_signed_zeros ||
              (executed.builtin.is({"fmin", "fmax", "min", "max"}) &&
               executed.real(0, lane) == executed.real(1, lane) &&
               std::signbit(executed.real(0, lane)) != std::signbit(executed.real(1, lane))))) {
    result.setFloat(-value, lane);
    ++count_;
  }
}

void Perturbation::apply(const Executed& executed) {
  item_ = executed.item.getGlobalIndex();
  const TypedValue& result = executed.result;
  const Builtin& builtin = executed.builtin;
  if (seed_ >= Variation::first_threshold_seed && has_threshold(executed))
    return cross_threshold(executed);
  if (executed.opcode == op_shuffle) {
    for (unsigned lane = 0; lane < result.num; ++lane) {
      if (LLVMGetMaskValue(executed.instruction, lane) < 0) leave_open(result, lane);
    }
    return;
  }
  if (builtin.name.starts_with("read_image")) {
    if (!perturb_image_read(executed, [&] { return next_factor(true); })) return;
    ++count_;
    for (unsigned lane = 0; lane < result.num && is_real(executed.instruction); ++lane)
      moved_.add(result.getFloat(lane));
    return;
  }
  const bool computes = (builtin.takes_reals() && result.size > 0 &&
                         !builtin.is({"select", "bitselect", "shuffle", "shuffle2"}));
  if (!computes && !is_arithmetic(executed) && executed.opcode != op_compare_reals) return;
  if (seed_ % 2 == 1 && (rules_.flushes_floats || rules_.flushes_doubles))
    flush_denormals(executed);
  for (unsigned lane = 0; lane < result.num; ++lane) {
    if (is_real(executed.instruction)) {
      if (has_moved_operand(executed, lane)) moved_.add(result.getFloat(lane));
      is_arithmetic(executed) ? perturb_arithmetic(executed, lane)
                              : perturb_function(executed, lane);
    }
    perturb_special_values(executed, lane);
  }
}

}  // namespace clbench::simulator
