#include "harness/judge/oclgrind/corrections.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace clbench::simulator {
namespace {

__extension__ using Wide = __int128;

/// Oclgrind reads past a scalar bound, and its saturation overflows for a `long`.
void correct_integer(const Executed& call, unsigned lane) {
  const Builtin& builtin = call.builtin;
  const auto at = [&](unsigned index) {
    return builtin.takes_signed() ? Wide{call.with_sign(index, lane)}
                                  : Wide{call.without_sign(index, lane)};
  };
  const auto give = [&](Wide number) {
    call.result.setUInt(static_cast<std::uint64_t>(number), lane);
  };
  if (builtin.name == "max") return give(std::max(at(0), at(1)));
  if (builtin.name == "min") return give(std::min(at(0), at(1)));
  if (builtin.name == "clamp") return give(std::min(std::max(at(0), at(1)), at(2)));
  if (builtin.type != 'l') return;
  const auto saturate = [&](Wide number) {
    using Long = std::numeric_limits<std::int64_t>;
    give(std::clamp<Wide>(number, Long::min(), Long::max()));
  };
  if (builtin.name == "add_sat") return saturate(at(0) + at(1));
  if (builtin.name == "sub_sat") return saturate(at(0) - at(1));
  if (builtin.name == "mad_sat") return saturate(at(0) * at(1) + at(2));
}

/// Oclgrind saturates a NaN to a bound, and swaps up and down when it rounds a negative real.
void correct_conversion(const Executed& call, unsigned lane) {
  const std::string_view name = call.builtin.name;
  const double number = call.real(0, lane);
  if (std::isnan(number) && name.find("_sat") != std::string_view::npos)
    return call.result.setUInt(0, lane);
  const bool up = name.ends_with("_rtp");
  if (number >= 0 || (!up && !name.ends_with("_rtn"))) return;
  const double whole = up ? std::ceil(number) : std::floor(number);
  if (fits(whole, call.result.size, !name.starts_with("convert_u")))
    call.result.setSInt(static_cast<std::int64_t>(whole), lane);
}

/// Reduces the argument exactly, which Oclgrind does not, so that the zeros are zeros.
double sine_of_half_turns(double x) {
  const double near = std::remainder(x, 2);
  const double folded = std::abs(near) > 0.5 ? std::copysign(1, near) - near : near;
  return folded == 0 ? std::copysign(0, x) : std::sin(std::numbers::pi * folded);
}

double cosine_of_half_turns(double x) {
  const double near = std::abs(std::remainder(x, 2));
  return near < 0.25 ? std::cos(std::numbers::pi * near) : sine_of_half_turns(0.5 - near);
}

/// The host's library gives only three of the quotient's seven bits.
void correct_quotient(const Executed& call, unsigned lane) {
  TypedValue quotient = call.pointee(2, 4, call.result.num);
  const double whole =
      std::round((call.real(0, lane) - call.result.getFloat(lane)) / call.real(1, lane));
  if (quotient.num > 0 && std::abs(whole) < 0x1p50)
    quotient.setSInt(static_cast<std::int64_t>(whole) % 128, lane);
}

void correct_real(const Executed& call, unsigned lane) {
  const std::string_view name = call.builtin.name;
  TypedValue& result = call.result;
  const auto x = [&] { return call.real(0, lane); };
  if (call.builtin.converts_to_integer()) {
    correct_conversion(call, lane);
  } else if (name == "ldexp") {  // Oclgrind reads past a scalar exponent.
    result.setFloat(std::ldexp(x(), static_cast<int>(call.with_sign(1, lane))), lane);
  } else if (name == "bitselect") {  // Oclgrind selects a float's bits as if it were a double.
    const std::uint64_t mask = call.without_sign(2, lane);
    result.setUInt((call.without_sign(0, lane) & ~mask) | (call.without_sign(1, lane) & mask),
                   lane);
  } else if (name == "remquo") {
    correct_quotient(call, lane);
  } else if (name == "sinpi") {
    result.setFloat(sine_of_half_turns(x()), lane);
  } else if (name == "cospi") {
    result.setFloat(cosine_of_half_turns(x()), lane);
  } else if (name == "tanpi") {
    result.setFloat(sine_of_half_turns(x()) / cosine_of_half_turns(x()), lane);
  } else if (name == "sign" && x() == 0) {
    result.setFloat(x(), lane);
  } else if (name == "fract" && std::isinf(x())) {
    result.setFloat(std::copysign(0, x()), lane);
  } else if (name == "isnormal" && call.builtin.type == 'f' &&
             !std::isnormal(static_cast<float>(x()))) {
    result.setUInt(0, lane);
  }
}

bool rounds_long_to_float(const Executed& executed) {
  return (executed.opcode == op_from_signed ||
          (executed.builtin.type == 'l' && executed.builtin.name.starts_with("convert_float") &&
           executed.builtin.name.find("_rt") == std::string_view::npos)) &&
         executed.result.size == 4 && executed.operand(0).size == 8;
}

}  // namespace

void correct(const Executed& executed) {
  TypedValue& result = executed.result;
  // Oclgrind keeps a true lane as 255 if it computed it and as 1 if it is a constant, and widens
  // that.
  const bool widens_truth =
      (executed.opcode == op_zero_extend || executed.opcode == op_sign_extend) && result.num > 1 &&
      LLVMGetIntTypeWidth(lane_type(LLVMTypeOf(LLVMGetOperand(executed.instruction, 0)))) == 1;
  // Oclgrind rounds a long twice, through a double.
  const bool rounds_twice = rounds_long_to_float(executed);
  for (unsigned lane = 0; lane < result.num && result.size > 0; ++lane) {
    if (widens_truth)
      result.setSInt((result.getSInt(lane) & 1) * (executed.opcode == op_sign_extend ? -1 : 1),
                     lane);
    if (rounds_twice) result.setFloat(static_cast<float>(executed.with_sign(0, lane)), lane);
    if (executed.builtin.name.empty()) continue;
    if (executed.builtin.takes_reals()) correct_real(executed, lane);
    if (executed.builtin.takes_integers()) correct_integer(executed, lane);
  }
}

}  // namespace clbench::simulator
