// A call of a built-in function, as Oclgrind runs it.
#pragma once

#include <cstdint>
#include <string_view>
#include "harness/judge/oclgrind/llvm_c.hpp"

namespace clbench::simulator {

struct Builtin {
  std::string_view name;
  char type = 0;  ///< of its first parameter's lanes, as the Itanium ABI writes it

  bool takes_reals() const { return type == 'f' || type == 'd'; }
  bool converts_to_integer() const {
    return name.starts_with("convert_") && !name.starts_with("convert_float") &&
           !name.starts_with("convert_double") && !name.starts_with("convert_half");
  }
  bool takes_integers() const {
    return takes_signed() || std::string_view("htjm").find(type) != std::string_view::npos;
  }
  bool takes_signed() const {
    return std::string_view("acsil").find(type) != std::string_view::npos;
  }
};

/// From a symbol such as _Z5clampDv4_fff. It has no name unless it is a built-in function.
Builtin builtin_of(const llvm::Instruction* call);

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

}  // namespace clbench::simulator
