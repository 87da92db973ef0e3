// An instruction, or a call of a built-in function, as Oclgrind has just run it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>
#include "harness/judge/oclgrind/llvm_c.hpp"

namespace clbench::simulator {

struct Builtin {
  std::string_view name;  ///< It is empty if the instruction calls no built-in function.
  char type = 0;          ///< of the first parameter's lanes, as the Itanium ABI writes it

  bool is(std::initializer_list<std::string_view> names) const {
    return std::ranges::find(names, name) != names.end();
  }
  bool is_atomic() const { return name.starts_with("atom_") || name.starts_with("atomic_"); }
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

/// Reads a symbol such as _Z5clampDv4_fff. A contracted `a * b + c` is reported as `mad`.
Builtin builtin_of(const void* call);

/// An instruction that has just run. Its result shares its bytes with what later ones read.
struct Executed {
  const WorkItem& item;
  const llvm::Instruction* instruction;
  int opcode;
  Builtin builtin;
  mutable TypedValue result;

  TypedValue operand(unsigned index) const {
    return item.getOperand(LLVMGetOperand(instruction, index));
  }
  unsigned operand_count() const {
    return opcode == op_call ? LLVMGetNumArgOperands(instruction)
                             : static_cast<unsigned>(LLVMGetNumOperands(instruction));
  }
  unsigned line() const { return LLVMGetDebugLocLine(instruction); }

  // These return one lane of an operand. A scalar stands for every lane.
  double real(unsigned index, unsigned lane) const {
    const TypedValue whole = operand(index);
    return whole.getFloat(lane % whole.num);
  }
  std::int64_t with_sign(unsigned index, unsigned lane) const {
    const TypedValue whole = operand(index);
    return whole.getSInt(lane % whole.num);
  }
  std::uint64_t without_sign(unsigned index, unsigned lane) const {
    const TypedValue whole = operand(index);
    return whole.getUInt(lane % whole.num);
  }

  /// Returns the memory that a pointer operand points into.
  oclgrind::Memory& memory_of(unsigned index) const;

  /// Returns the `lanes` numbers of `bytes` each that a pointer operand points at. The value has no
  /// lanes if the pointer is invalid.
  TypedValue pointee(unsigned index, unsigned bytes, unsigned lanes) const;

  /// Runs the instruction again, after its operands have been changed in place.
  void run_again() const { const_cast<WorkItem&>(item).dispatch(instruction, result); }
};

/// Gives an operand its bytes back when this goes out of scope.
class SavedOperand {
 public:
  explicit SavedOperand(TypedValue operand)
      : operand_(operand),
        bytes_(operand.data, operand.data + std::size_t{operand.size} * operand.num) {}
  SavedOperand(const SavedOperand&) = delete;
  SavedOperand& operator=(const SavedOperand&) = delete;
  ~SavedOperand() { std::ranges::copy(bytes_, operand_.data); }

 private:
  TypedValue operand_;
  std::vector<unsigned char> bytes_;
};

/// Whether an integer of this size can hold `number`, rounded towards zero.
bool fits(double number, unsigned bytes, bool is_signed);

}  // namespace clbench::simulator
