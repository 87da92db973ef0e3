#include "harness/judge/oclgrind/kernel_facts.hpp"

#include <set>
#include <vector>
#include "harness/judge/oclgrind/argument_use.hpp"
#include "harness/judge/oclgrind/error_bounds.hpp"

namespace clbench::simulator {
namespace {

template <class Test>
bool any_user(const void* value, Test test) {
  for (const void* use = LLVMGetFirstUse(value); use != nullptr; use = LLVMGetNextUse(use)) {
    if (test(LLVMGetUser(use))) return true;
  }
  return false;
}

/// Whether anything looks at a value. Unoptimised code keeps even a discarded one in a variable,
/// and a wrapper returns it to callers that may all discard it.
bool is_used(const void* value, int depth = 0) {
  constexpr int deepest = 8;
  return any_user(value, [&](const llvm::Value* user) {
    if (depth == deepest) return true;
    const int opcode = LLVMGetInstructionOpcode(user);
    if (opcode == op_return) {
      return any_user(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)),
                      [&](const llvm::Value* call) { return is_used(call, depth + 1); });
    }
    if (opcode != op_store || LLVMGetInstructionOpcode(LLVMGetOperand(user, 1)) != op_alloca)
      return true;
    return any_user(LLVMGetOperand(user, 1), [&](const llvm::Value* access) {
      const int kind = LLVMGetInstructionOpcode(access);
      return kind == op_load ? is_used(access, depth + 1) : kind != op_store;
    });
  });
}

bool points_into(const void* value, oclgrind::AddressSpace space) {
  const llvm::Type* type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == pointer_type && LLVMGetPointerAddressSpace(type) == space;
}

void note_builtin(const llvm::Instruction* call, const Builtin& builtin, KernelFacts& facts) {
  facts.is_inexact |=
      is_inexact_function(builtin) || builtin.is({"mad", "read_imagef", "write_imagef"});
  facts.depends_on_group |=
      builtin.name.starts_with("get_local_") ||
      builtin.is({"get_group_id", "get_num_groups", "get_enqueued_local_size"});
  facts.needs_groups |= facts.depends_on_group || builtin.name.ends_with("barrier");
  if (!builtin.is_atomic()) return;
  const bool exchanges = builtin.name.ends_with("xchg");
  facts.has_exchanges |= exchanges;
  facts.has_ordered_atomics |= exchanges || is_used(call);
  facts.has_global_atomics |= points_into(LLVMGetOperand(call, 0), oclgrind::AddrSpaceGlobal);
}

void note_instruction(const llvm::Instruction* instruction, KernelFacts& facts) {
  const int opcode = LLVMGetInstructionOpcode(instruction);
  facts.is_inexact |=
      opcode == op_fadd || opcode == op_fsub || opcode == op_fmul || opcode == op_fdiv;
  if (opcode == op_call) note_builtin(instruction, builtin_of(instruction), facts);
  if (opcode == op_load || opcode == op_store) {
    const void* value =
        opcode == op_load ? static_cast<const void*>(instruction) : LLVMGetOperand(instruction, 0);
    facts.stores_doubles |= LLVMGetTypeKind(lane_type(LLVMTypeOf(value))) == double_type;
    facts.uses_addresses |= opcode == op_store &&
                            LLVMGetTypeKind(LLVMTypeOf(value)) == pointer_type &&
                            points_into(LLVMGetOperand(instruction, 1), oclgrind::AddrSpaceGlobal);
  }
  // The difference of two pointers is the same wherever their memory lies.
  facts.uses_addresses |=
      opcode == op_pointer_to_integer && any_user(instruction, [](const llvm::Value* user) {
        return LLVMGetInstructionOpcode(user) != op_sub;
      });
  for (int index = 0; index < LLVMGetNumOperands(instruction); ++index) {
    const llvm::Value* operand = LLVMGetOperand(instruction, static_cast<unsigned>(index));
    facts.needs_groups |= points_into(operand, oclgrind::AddrSpaceLocal);
    facts.has_program_variables |= LLVMIsAGlobalVariable(operand) != nullptr &&
                                   points_into(operand, oclgrind::AddrSpaceGlobal);
  }
}

}  // namespace

KernelFacts facts_of(const llvm::Function* kernel) {
  KernelFacts facts;
  std::vector<const llvm::Instruction*> instructions;
  std::set<const void*> seen{kernel};
  for (std::vector<const void*> pending{kernel}; !pending.empty();) {
    const void* block = LLVMGetFirstBasicBlock(pending.back());
    pending.pop_back();
    for (; block != nullptr; block = LLVMGetNextBasicBlock(block)) {
      for (const llvm::Instruction* instruction = LLVMGetFirstInstruction(block);
           instruction != nullptr; instruction = LLVMGetNextInstruction(instruction)) {
        note_instruction(instruction, facts);
        instructions.push_back(instruction);
        if (LLVMGetInstructionOpcode(instruction) == op_call &&
            seen.insert(LLVMGetCalledValue(instruction)).second)
          pending.push_back(LLVMGetCalledValue(instruction));
      }
    }
  }
  facts.arguments = argument_uses(kernel);
  facts.accesses_depend_on_memory = can_steer_accesses(instructions);
  return facts;
}

}  // namespace clbench::simulator
