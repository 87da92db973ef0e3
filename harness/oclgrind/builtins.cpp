#include "harness/oclgrind/builtins.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

namespace clbench::simulator {
namespace {

struct Builtin {
  std::string_view name;
  char type = 0;  ///< of its first parameter's lanes, as the Itanium ABI writes it

  bool takes_reals() const { return type == 'f' || type == 'd'; }
  bool takes_signed() const {
    return std::string_view("acsil").find(type) != std::string_view::npos;
  }
};

/// From a symbol such as _Z5clampDv4_fff. It has no name unless it is a built-in function.
Builtin builtin_of(const llvm::Instruction* call) {
  const llvm::Value* callee = LLVMGetCalledValue(call);
  std::size_t length = 0;
  const char* start = LLVMGetValueName2(callee, &length);
  const std::string_view symbol(start, length);
  if (!symbol.starts_with("_Z") || LLVMIsDeclaration(callee) == 0) return {};
  std::size_t letters = 0;
  const char* name = std::from_chars(start + 2, start + length, letters).ptr;
  std::string_view parameters =
      symbol.substr(std::min(length, static_cast<std::size_t>(name - start) + letters));
  if (parameters.starts_with("Dv")) parameters.remove_prefix(parameters.find('_') + 1);
  return parameters.empty() ? Builtin{} : Builtin{{name, letters}, parameters.front()};
}

/// One lane of a call's arguments. A scalar stands for every lane.
struct Lane {
  const oclgrind::WorkItem& item;
  const llvm::Instruction* call;
  unsigned lane;

  oclgrind::TypedValue whole(unsigned index) const {
    return item.getOperand(LLVMGetOperand(call, index));
  }
  double real(unsigned index) const { return whole(index).getFloat(lane % whole(index).num); }
  std::int64_t with_sign(unsigned index) const {
    return whole(index).getSInt(lane % whole(index).num);
  }
  std::uint64_t without_sign(unsigned index) const {
    return whole(index).getUInt(lane % whole(index).num);
  }
};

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
  const bool to_integer = name.starts_with("convert_") && !name.starts_with("convert_float") &&
                          !name.starts_with("convert_double") && !name.starts_with("convert_half");
  return to_integer && name.find("_sat") == std::string_view::npos &&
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
