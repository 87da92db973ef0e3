#include "harness/judge/oclgrind/argument_use.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include "harness/judge/oclgrind/call.hpp"

namespace clbench::simulator {
namespace {

std::vector<const llvm::Value*> users_of(const void* value) {
  std::vector<const llvm::Value*> users;
  for (const void* use = LLVMGetFirstUse(value); use != nullptr; use = LLVMGetNextUse(use))
    users.push_back(LLVMGetUser(use));
  return users;
}

bool is_pointer(const void* value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == pointer_type; }

bool is_private_pointer(const void* value) {
  return is_pointer(value) &&
         LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == oclgrind::AddrSpacePrivate;
}

bool is_global_pointer(const void* value) {
  return is_pointer(value) && !is_private_pointer(value) &&
         LLVMGetPointerAddressSpace(LLVMTypeOf(value)) != oclgrind::AddrSpaceLocal;
}

bool only_moves_pointer(int opcode) {
  return opcode == op_element_pointer || opcode == op_bit_cast || opcode == op_address_space_cast;
}

std::string_view callee_name(const void* call) {
  std::size_t length = 0;
  const char* name = LLVMGetValueName2(LLVMGetCalledValue(call), &length);
  return {name, length};
}

/// The values that one value flows into. Unoptimised code keeps everything in variables.
class Flow {
 public:
  void add(const void* value) {
    if (seen_.insert(value).second) pending_.push_back(value);
  }

  /// Calls `visit(value, user)` for each use that does more than pass a value on between functions.
  template <class Visit>
  void run(Visit visit) {
    while (!pending_.empty()) {
      const void* value = pending_.back();
      pending_.pop_back();
      for (const llvm::Value* user : users_of(value)) {
        if (!passes_between_functions(value, user)) visit(value, user);
      }
    }
  }

  /// Adds all that is loaded from the variable that `pointer` points into. Returns false if that is
  /// no variable, or if its address goes where this cannot follow.
  bool add_loads_from(const void* pointer) {
    while (only_moves_pointer(LLVMGetInstructionOpcode(pointer)))
      pointer = LLVMGetOperand(pointer, 0);
    if (LLVMGetInstructionOpcode(pointer) != op_alloca) return false;
    for (std::vector<const void*> parts{pointer}; !parts.empty();) {
      const void* part = parts.back();
      parts.pop_back();
      for (const llvm::Value* user : users_of(part)) {
        const int opcode = LLVMGetInstructionOpcode(user);
        if (opcode == op_load) {
          add(user);
        } else if (only_moves_pointer(opcode)) {
          parts.push_back(user);
        } else if (opcode == op_store
                       ? LLVMGetOperand(user, 0) == part
                       : opcode != op_call || !callee_name(user).starts_with("llvm.lifetime")) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  bool passes_between_functions(const void* value, const llvm::Value* user) {
    const int opcode = LLVMGetInstructionOpcode(user);
    if (opcode == op_return) {
      for (const llvm::Value* call :
           users_of(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user))))
        add(call);
      return true;
    }
    if (opcode != op_call || LLVMIsDeclaration(LLVMGetCalledValue(user)) != 0) return false;
    for (unsigned index = 0; index < LLVMGetNumArgOperands(user); ++index) {
      if (LLVMGetOperand(user, index) == value) add(LLVMGetParam(LLVMGetCalledValue(user), index));
    }
    return true;
  }

  std::set<const void*> seen_;
  std::vector<const void*> pending_;
};

ArgumentUse use_by_builtin(const void* pointer, const llvm::Value* call) {
  const std::string_view name = builtin_of(call).name;
  if (name.starts_with("get_image_") || name == "prefetch") return {false, false};
  if (name.starts_with("vload") || name.starts_with("read_image")) return {true, false};
  if (name.starts_with("vstore") || name.starts_with("write_image")) return {false, true};
  if (name.starts_with("async_work_group") || callee_name(call).starts_with("llvm.mem"))
    return {LLVMGetOperand(call, 1) == pointer, LLVMGetOperand(call, 0) == pointer};
  return {true, true};
}

ArgumentUse use_of(const llvm::Value* parameter) {
  ArgumentUse all{false, false};
  Flow flow;
  if (is_global_pointer(parameter)) flow.add(parameter);
  flow.run([&](const void* pointer, const llvm::Value* user) {
    const int opcode = LLVMGetInstructionOpcode(user);
    if (only_moves_pointer(opcode) || opcode == op_phi || opcode == op_select)
      return flow.add(user);
    ArgumentUse use{true, true};
    if (opcode == op_compare_integers ||
        (opcode == op_store && LLVMGetOperand(user, 0) == pointer &&
         flow.add_loads_from(LLVMGetOperand(user, 1)))) {
      use = {false, false};
    } else if (opcode == op_load || (opcode == op_store && LLVMGetOperand(user, 0) != pointer)) {
      use = {opcode == op_load, opcode == op_store};
    } else if (opcode == op_call) {
      use = use_by_builtin(pointer, user);
    }
    all = {all.may_read || use.may_read, all.may_write || use.may_write};
  });
  return all;
}

bool reads_shared_memory(const llvm::Instruction* instruction) {
  const int opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == op_load) return !is_private_pointer(LLVMGetOperand(instruction, 0));
  if (opcode != op_call || LLVMIsDeclaration(LLVMGetCalledValue(instruction)) == 0 ||
      builtin_of(instruction).name.starts_with("get_image_"))
    return false;
  for (unsigned index = 0; index < LLVMGetNumArgOperands(instruction); ++index) {
    const llvm::Value* operand = LLVMGetOperand(instruction, index);
    if (is_pointer(operand) && !is_private_pointer(operand)) return true;
  }
  return false;
}

/// Whether a built-in function takes `value` for a place, or stores it where it cannot be followed.
bool steers_builtin(const void* value, const llvm::Value* call) {
  const std::string_view name = builtin_of(call).name;
  for (unsigned index = 0; index < LLVMGetNumArgOperands(call); ++index) {
    const llvm::Value* operand = LLVMGetOperand(call, index);
    if (is_private_pointer(operand)) return true;
    if (!is_global_pointer(operand) || builtin_of(call).is_atomic()) continue;
    return !name.starts_with("vstore") && !name.starts_with("write_image")
               ? true
               : LLVMGetOperand(call, 1) == value;
  }
  return false;
}

}  // namespace

std::vector<ArgumentUse> argument_uses(const llvm::Function* kernel) {
  std::vector<ArgumentUse> uses;
  for (unsigned index = 0; index < LLVMCountParams(kernel); ++index)
    uses.push_back(use_of(LLVMGetParam(kernel, index)));
  return uses;
}

bool can_steer_accesses(const std::vector<const llvm::Instruction*>& instructions) {
  Flow flow;
  bool steers = false;
  for (const llvm::Instruction* instruction : instructions) {
    if (!reads_shared_memory(instruction)) continue;
    flow.add(instruction);
    // This is how a struct is copied into a variable.
    steers |= LLVMGetInstructionOpcode(instruction) == op_call &&
              callee_name(instruction).starts_with("llvm.mem") &&
              is_private_pointer(LLVMGetOperand(instruction, 0));
  }
  flow.run([&](const void* value, const llvm::Value* user) {
    const int opcode = LLVMGetInstructionOpcode(user);
    steers |= is_global_pointer(value) || opcode == op_branch || opcode == op_switch ||
              (opcode == op_call && steers_builtin(value, user));
    if (opcode != op_store) return flow.add(user);
    const llvm::Value* target = LLVMGetOperand(user, 1);
    steers |= is_private_pointer(target) && !flow.add_loads_from(target);
  });
  return steers;
}

}  // namespace clbench::simulator
