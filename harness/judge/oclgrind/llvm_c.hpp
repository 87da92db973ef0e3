// The few functions of LLVM's stable C interface that the plugin needs. Oclgrind brings its own
// LLVM, whatever the version, so the build needs none.
#pragma once

#include <oclgrind/WorkItem.h>  // here alone, as it has no include guard

extern "C" {
int LLVMGetInstructionOpcode(const void* instruction);
int LLVMGetNumOperands(const void* value);
const llvm::Value* LLVMGetOperand(const void* value, unsigned index);
int LLVMGetTypeKind(const llvm::Type* type);
const llvm::Type* LLVMStructGetTypeAtIndex(const llvm::Type* type, unsigned index);
const llvm::Type* LLVMGetGEPSourceElementType(const void* instruction);
const llvm::Value* LLVMGetCalledValue(const void* call);
const char* LLVMGetValueName2(const void* value, std::size_t* length);
int LLVMIsDeclaration(const void* function);
const void* LLVMGetFirstUse(const void* value);
const void* LLVMGetUser(const void* use);
char* LLVMPrintValueToString(const void* value);
void LLVMDisposeMessage(char* message);
}

namespace clbench::simulator {

// LLVMOpcode and LLVMTypeKind, whose numbers never change.
enum Opcode {
  op_add = 8,
  op_sub = 10,
  op_mul = 12,
  op_udiv = 14,
  op_sdiv = 15,
  op_urem = 17,
  op_srem = 18,
  op_alloca = 26,
  op_load = 27,
  op_store = 28,
  op_element_pointer = 29,
  op_to_unsigned = 33,
  op_to_signed = 34,
  op_call = 45
};
inline constexpr int struct_type = 10;

}  // namespace clbench::simulator
