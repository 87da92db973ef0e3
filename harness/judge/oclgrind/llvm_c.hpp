// Oclgrind's headers, and the few functions of LLVM's stable C interface that the plugin needs.
// Oclgrind brings its own LLVM, whatever the version, so the build needs none.
#pragma once

// These are included here alone, because they have no include guards.
#include <oclgrind/Context.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <cstddef>

namespace oclgrind {
/// A part of the class in oclgrind/Kernel.h, which would need LLVM's headers.
class Kernel {
 public:
  TypedValueMap::const_iterator values_begin() const;
  TypedValueMap::const_iterator values_end() const;
  unsigned getArgumentAccessQualifier(unsigned index) const;
  unsigned getArgumentTypeQualifier(unsigned index) const;
  const llvm::Function* getFunction() const;
  void getRequiredWorkGroupSize(std::size_t* sizes) const;
};
}  // namespace oclgrind

extern "C" {
const llvm::Type* LLVMTypeOf(const void* value);
int LLVMGetTypeKind(const llvm::Type* type);
const llvm::Type* LLVMGetElementType(const llvm::Type* type);
unsigned LLVMGetVectorSize(const llvm::Type* type);
unsigned LLVMGetArrayLength(const llvm::Type* type);
unsigned LLVMGetIntTypeWidth(const llvm::Type* type);
unsigned LLVMGetPointerAddressSpace(const llvm::Type* type);
unsigned LLVMCountStructElementTypes(const llvm::Type* type);
const llvm::Type* LLVMStructGetTypeAtIndex(const llvm::Type* type, unsigned index);
const char* LLVMGetStructName(const llvm::Type* type);

const char* LLVMGetValueName2(const void* value, std::size_t* length);
int LLVMGetNumOperands(const void* value);
const llvm::Value* LLVMGetOperand(const void* value, unsigned index);
const void* LLVMGetFirstUse(const void* value);
const void* LLVMGetNextUse(const void* use);
const llvm::Value* LLVMGetUser(const void* use);
const void* LLVMIsAGlobalVariable(const void* value);
unsigned long long LLVMConstIntGetZExtValue(const void* constant);
const void* LLVMConstInt(const llvm::Type* type, unsigned long long number, int is_signed);

int LLVMIsDeclaration(const void* function);
unsigned LLVMCountParams(const void* function);
const llvm::Value* LLVMGetParam(const void* function, unsigned index);
const void* LLVMGetFirstBasicBlock(const void* function);
const void* LLVMGetNextBasicBlock(const void* block);
const void* LLVMGetBasicBlockParent(const void* block);
const llvm::Instruction* LLVMGetFirstInstruction(const void* block);
const llvm::Instruction* LLVMGetNextInstruction(const void* instruction);
const void* LLVMGetInstructionParent(const void* instruction);

int LLVMGetInstructionOpcode(const void* instruction);
unsigned LLVMGetDebugLocLine(const void* instruction);
const llvm::Type* LLVMGetGEPSourceElementType(const void* instruction);
const llvm::Value* LLVMGetCalledValue(const void* call);
unsigned LLVMGetNumArgOperands(const void* call);
int LLVMGetMaskValue(const void* shuffle, unsigned lane);

/// The C interface has this only from LLVM 17 on.
bool has_no_signed_wrap(const void* instruction) __asm__(
    "_ZNK4llvm11Instruction15hasNoSignedWrapEv");
}

namespace clbench::simulator {

using oclgrind::TypedValue;
using oclgrind::WorkItem;

/// LLVMOpcode, whose numbers never change.
enum Opcode {
  op_return = 1,
  op_branch = 2,
  op_switch = 3,
  op_add = 8,
  op_fadd = 9,
  op_sub = 10,
  op_fsub = 11,
  op_mul = 12,
  op_fmul = 13,
  op_udiv = 14,
  op_sdiv = 15,
  op_fdiv = 16,
  op_urem = 17,
  op_srem = 18,
  op_alloca = 26,
  op_load = 27,
  op_store = 28,
  op_element_pointer = 29,
  op_zero_extend = 31,
  op_sign_extend = 32,
  op_to_unsigned = 33,
  op_to_signed = 34,
  op_from_unsigned = 35,
  op_from_signed = 36,
  op_narrow_real = 37,
  op_widen_real = 38,
  op_pointer_to_integer = 39,
  op_bit_cast = 41,
  op_compare_integers = 42,
  op_compare_reals = 43,
  op_phi = 44,
  op_call = 45,
  op_select = 46,
  op_shuffle = 52,
  op_address_space_cast = 60,
};

/// LLVMTypeKind, whose numbers never change.
enum TypeKind {
  half_type = 1,
  float_type = 2,
  double_type = 3,
  integer_type = 8,
  struct_type = 10,
  array_type = 11,
  pointer_type = 12,
  vector_type = 13,
};

/// Returns the type of a vector's lanes, or else the type itself.
inline const llvm::Type* lane_type(const llvm::Type* type) {
  return LLVMGetTypeKind(type) == vector_type ? LLVMGetElementType(type) : type;
}

/// Whether the value is a float or a double, or a vector of them.
inline bool is_real(const void* value) {
  const int kind = LLVMGetTypeKind(lane_type(LLVMTypeOf(value)));
  return kind == float_type || kind == double_type;
}

}  // namespace clbench::simulator
