// An Oclgrind plugin for what it does not report by itself: signed overflow, division by zero, a
// conversion or a built-in function's argument out of range, and a pointer that runs out of a
// struct's member. It also fills unset memory with junk, and corrects Oclgrind's own mistakes.

#include <oclgrind/Context.h>
#include <oclgrind/Plugin.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <string_view>

#include <oclgrind/Memory.h>
#include "harness/judge/oclgrind/builtins.hpp"
#include "harness/judge/oclgrind/corrections.hpp"
#include "harness/judge/oclgrind/llvm_c.hpp"

namespace clbench::simulator {
namespace {

using oclgrind::TypedValue;
using oclgrind::WorkItem;

/// Only its text tells a signed operation from an unsigned one.
bool must_not_wrap(const llvm::Instruction* instruction) {
  const std::unique_ptr<char, void (*)(char*)> text(LLVMPrintValueToString(instruction),
                                                    LLVMDisposeMessage);
  return std::string_view(text.get()).find(" nsw ") != std::string_view::npos;
}

bool overflows(int opcode, std::int64_t a, std::int64_t b, std::int64_t result) {
  std::int64_t exact = 0;
  const bool beyond = opcode == op_add   ? __builtin_add_overflow(a, b, &exact)
                      : opcode == op_sub ? __builtin_sub_overflow(a, b, &exact)
                                         : __builtin_mul_overflow(a, b, &exact);
  return beyond || exact != result;
}

class Corrections final : public oclgrind::Plugin {
 public:
  using Plugin::Plugin;

  /// `result` shares its bytes with the value that later instructions read.
  void instructionExecuted(const WorkItem* item, const llvm::Instruction* instruction,
                           const TypedValue& result) override {
    if (LLVMGetInstructionOpcode(instruction) == op_call) correct_call(*item, instruction, result);
  }
};

class UndefinedBehaviour final : public oclgrind::Plugin {
 public:
  using Plugin::Plugin;

  bool isThreadSafe() const override { return false; }
  void workItemComplete(const WorkItem* item) override { members_.erase(item); }

  /// Oclgrind's new memory is zero. With other contents, a result that depends on them shows.
  void memoryAllocated(const oclgrind::Memory* memory, std::size_t address, std::size_t bytes,
                       cl_mem_flags /*flags*/, const std::uint8_t* contents) override {
    const unsigned space = memory->getAddressSpace();
    if (contents != nullptr ||
        (space != oclgrind::AddrSpacePrivate && space != oclgrind::AddrSpaceLocal))
      return;
    auto* start = static_cast<std::uint8_t*>(memory->getPointer(address));
    for (std::size_t at = 0; at < bytes; ++at)
      start[at] = static_cast<std::uint8_t>(0x45 + 2 * (at % 7));
  }

  void instructionExecuted(const WorkItem* item, const llvm::Instruction* instruction,
                           const TypedValue& result) override {
    const int opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == op_element_pointer) return check_pointer(item, instruction, result.getPointer());
    if (opcode == op_alloca) return forget_members(item, result.getPointer());
    if (opcode == op_call) {
      if (const char* fault = fault_in_call(*item, instruction, result)) m_context->logError(fault);
      return;
    }
    for (unsigned lane = 0; lane < result.num; ++lane) {
      if (const char* fault = fault_in(opcode, item, instruction, result, lane))
        return m_context->logError(fault);
    }
  }

 private:
  /// The member of a struct that a pointer was made from.
  struct Member {
    std::size_t start = 0;
    std::size_t bytes = 0;
  };

  const char* fault_in(int opcode, const WorkItem* item, const llvm::Instruction* instruction,
                       const TypedValue& result, unsigned lane) {
    const auto operand = [&](unsigned index) {
      return item->getOperand(LLVMGetOperand(instruction, index));
    };
    if (opcode == op_add || opcode == op_sub || opcode == op_mul) {
      if (!overflows(opcode, operand(0).getSInt(lane), operand(1).getSInt(lane),
                     result.getSInt(lane)))
        return nullptr;
      const auto [known, is_new] = is_signed_.try_emplace(instruction);
      if (is_new) known->second = must_not_wrap(instruction);
      return known->second ? "Signed integer overflow" : nullptr;
    }
    const bool signed_division = opcode == op_sdiv || opcode == op_srem;
    if (signed_division || opcode == op_udiv || opcode == op_urem) {
      if (operand(1).getSInt(lane) == 0) return "Integer division by zero";
      const bool is_least = operand(0).getUInt(lane) == std::uint64_t{1} << (8 * result.size - 1);
      return signed_division && is_least && operand(1).getSInt(lane) == -1
                 ? "Signed integer overflow"
                 : nullptr;
    }
    const bool converts = opcode == op_to_signed || opcode == op_to_unsigned;
    return converts && !fits(operand(0).getFloat(lane), result.size, opcode == op_to_signed)
               ? unfit_conversion
               : nullptr;
  }

  void check_pointer(const WorkItem* item, const llvm::Instruction* instruction,
                     std::size_t address) {
    auto& members = members_[item];
    const llvm::Type* type = LLVMGetGEPSourceElementType(instruction);
    // Unoptimised code takes one step at a time.
    if (LLVMGetTypeKind(type) == struct_type && LLVMGetNumOperands(instruction) == 3) {
      const auto index =
          static_cast<unsigned>(item->getOperand(LLVMGetOperand(instruction, 2)).getUInt());
      members[address] = {address, oclgrind::getTypeSize(LLVMStructGetTypeAtIndex(type, index))};
      return;
    }
    const auto from = members.find(item->getOperand(LLVMGetOperand(instruction, 0)).getPointer());
    if (from == members.end() || LLVMGetTypeKind(type) == struct_type ||
        oclgrind::getTypeSize(type) > from->second.bytes)
      return;
    const Member member = from->second;
    const void* use = LLVMGetFirstUse(instruction);
    const int next = use == nullptr ? 0 : LLVMGetInstructionOpcode(LLVMGetUser(use));
    const bool accessed =
        next == op_load || (next == op_store && static_cast<const void*>(LLVMGetOperand(
                                                    LLVMGetUser(use), 1)) == instruction);
    const std::size_t offset = address - member.start;
    if (offset > member.bytes || (accessed && offset == member.bytes))
      return m_context->logError("A pointer leaves its member of a struct");
    if (offset < member.bytes) members[address] = member;
  }

  /// Private memory is used again. The upper bits of an address are its allocation's number.
  void forget_members(const WorkItem* item, std::size_t allocation) {
    auto& members = members_[item];
    members.erase(members.lower_bound(allocation),
                  members.lower_bound(allocation + (std::size_t{1} << 32)));
  }

  void kernelEnd(const oclgrind::KernelInvocation* /*unused*/) override { is_signed_.clear(); }

  std::map<const llvm::Instruction*, bool> is_signed_;
  std::map<const WorkItem*, std::map<std::size_t, Member>> members_;
};

}  // namespace
}  // namespace clbench::simulator

// Oclgrind never unloads a plugin before its context ends, and has no way to free one.
extern "C" [[gnu::visibility("default")]] void initializePlugins(oclgrind::Context* context) {
  context->registerPlugin(new clbench::simulator::Corrections(context));
  if (std::getenv("CLBENCH_CHECK_ARITHMETIC") != nullptr)
    context->registerPlugin(new clbench::simulator::UndefinedBehaviour(context));
}

extern "C" [[gnu::visibility("default")]] void releasePlugins(oclgrind::Context* /*unused*/) {}
