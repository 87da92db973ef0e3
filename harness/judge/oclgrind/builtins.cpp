#include "harness/judge/oclgrind/builtins.hpp"

#include <cmath>
#include <string_view>
#include "harness/judge/oclgrind/call.hpp"

namespace clbench::simulator {
namespace {

const char* fault_in_lane(const Builtin& builtin, const Lane& arguments, unsigned result_bytes) {
  const std::string_view name = builtin.name;
  if (name == "mul24" || name == "mad24") {
    const auto is_wide = [&](unsigned index) {
      const std::int64_t least = builtin.takes_signed() ? -(1 << 23) : 0;
      const std::int64_t number = arguments.with_sign(index);
      return number < least || number >= least + (1 << 24);
    };
    return is_wide(0) || is_wide(1) ? "A factor of mul24 or mad24 has over 24 bits" : nullptr;
  }
  // Oclgrind cannot give us a half, whose code is Dh.
  if (name == "clamp" && builtin.type != 'D') {
    const bool crossed = builtin.takes_reals() ? arguments.real(1) > arguments.real(2)
                         : builtin.takes_signed()
                             ? arguments.with_sign(1) > arguments.with_sign(2)
                             : arguments.without_sign(1) > arguments.without_sign(2);
    return crossed ? "The lower bound of clamp is above its upper one" : nullptr;
  }
  if (!builtin.takes_reals()) return nullptr;
  if (name == "smoothstep" && arguments.real(0) >= arguments.real(1))
    return "The first edge of smoothstep is not below its second";
  return builtin.converts_to_integer() && name.find("_sat") == std::string_view::npos &&
                 !fits(arguments.real(0), result_bytes, !name.starts_with("convert_u"))
             ? unfit_conversion
             : nullptr;
}

}  // namespace

bool fits(double number, unsigned bytes, bool is_signed) {
  const double end = std::ldexp(1, static_cast<int>(8 * bytes) - (is_signed ? 1 : 0));
  return std::trunc(number) >= (is_signed ? -end : 0) && number < end;
}

const char* fault_in_call(const oclgrind::WorkItem& item, const llvm::Instruction* call,
                          const oclgrind::TypedValue& result) {
  const Builtin builtin = builtin_of(call);
  for (unsigned lane = 0; lane < result.num; ++lane) {
    if (const char* fault = fault_in_lane(builtin, {item, call, lane}, result.size)) return fault;
  }
  return nullptr;
}

}  // namespace clbench::simulator
