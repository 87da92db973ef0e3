#include "harness/judge/oclgrind/corrections.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include "harness/judge/oclgrind/builtins.hpp"
#include "harness/judge/oclgrind/call.hpp"

namespace clbench::simulator {
namespace {

__extension__ using Wide = __int128;

/// Oclgrind reads past a scalar bound, and its saturation overflows for a `long`.
void correct_integer(const Builtin& builtin, const Lane& arguments, oclgrind::TypedValue& result) {
  const auto at = [&](unsigned index) {
    return builtin.takes_signed() ? Wide{arguments.with_sign(index)}
                                  : Wide{arguments.without_sign(index)};
  };
  const auto give = [&](Wide number) {
    result.setUInt(static_cast<std::uint64_t>(number), arguments.lane);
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

/// Oclgrind reads past a scalar exponent, selects a float's bits as if it were a double, and swaps
/// up and down when it rounds a negative real to an integer.
void correct_real(const Builtin& builtin, const Lane& arguments, oclgrind::TypedValue& result) {
  if (builtin.name == "ldexp") {
    result.setFloat(std::ldexp(arguments.real(0), static_cast<int>(arguments.with_sign(1))),
                    arguments.lane);
  } else if (builtin.name == "bitselect") {
    const std::uint64_t mask = arguments.without_sign(2);
    result.setUInt((arguments.without_sign(0) & ~mask) | (arguments.without_sign(1) & mask),
                   arguments.lane);
  } else if (const bool up = builtin.name.ends_with("_rtp");
             builtin.converts_to_integer() && (up || builtin.name.ends_with("_rtn"))) {
    const double whole = up ? std::ceil(arguments.real(0)) : std::floor(arguments.real(0));
    if (fits(whole, result.size, true) && arguments.real(0) < 0 &&
        !builtin.name.starts_with("convert_u"))
      result.setSInt(static_cast<std::int64_t>(whole), arguments.lane);
  }
}

}  // namespace

void correct_call(const oclgrind::WorkItem& item, const llvm::Instruction* call,
                  oclgrind::TypedValue result) {
  const Builtin builtin = builtin_of(call);
  for (unsigned lane = 0; lane < result.num; ++lane) {
    if (builtin.takes_reals()) correct_real(builtin, {item, call, lane}, result);
    if (builtin.takes_integers()) correct_integer(builtin, {item, call, lane}, result);
  }
}

}  // namespace clbench::simulator
