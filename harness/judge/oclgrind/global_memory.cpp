#include "harness/judge/oclgrind/global_memory.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>
#include <utility>

namespace clbench::simulator {
namespace {

/// The IR does not say which integers have a sign.
std::optional<Scalar> scalar_of(const llvm::Type* type) {
  switch (LLVMGetTypeKind(type)) {
    case half_type:
      return Scalar::f16;
    case float_type:
      return Scalar::f32;
    case double_type:
      return Scalar::f64;
    case integer_type: {
      const unsigned bits = LLVMGetIntTypeWidth(type);
      return bits <= 8    ? Scalar::i8
             : bits == 16 ? Scalar::i16
             : bits == 32 ? Scalar::i32
                          : Scalar::i64;
    }
    default:
      return std::nullopt;
  }
}

void add_fields(const llvm::Type* type, std::size_t offset, std::vector<Field>& fields) {
  const int kind = LLVMGetTypeKind(type);
  if (kind == struct_type) {
    for (unsigned index = 0; index < LLVMCountStructElementTypes(type); ++index) {
      add_fields(LLVMStructGetTypeAtIndex(type, index),
                 offset + oclgrind::getStructMemberOffset(
                              reinterpret_cast<const llvm::StructType*>(type), index),
                 fields);
    }
  } else if (kind == array_type || kind == vector_type) {
    const llvm::Type* element = LLVMGetElementType(type);
    const std::size_t count =
        kind == array_type ? LLVMGetArrayLength(type) : LLVMGetVectorSize(type);
    for (std::size_t index = 0; index < count; ++index)
      add_fields(element, offset + index * oclgrind::getTypeSize(element), fields);
  } else if (const auto scalar = scalar_of(type)) {
    fields.push_back({offset, *scalar});
  }
}

bool has_one_type(const Layout& layout) {
  return std::ranges::count(layout.fields, layout.fields[0].type, &Field::type) ==
         std::ssize(layout.fields);
}

Layout layout_of(const llvm::Type* type) {
  Layout layout{{}, 0};
  add_fields(type, 0, layout.fields);
  if (layout.fields.empty()) return {};
  layout.stride = oclgrind::getTypeSize(type);
  const bool is_packed = layout.fields.size() * size_of(layout.fields[0].type) == layout.stride;
  return is_packed && has_one_type(layout) ? Layout::of(layout.fields[0].type) : layout;
}

bool is_image(const llvm::Type* pointee) {
  const char* name = LLVMGetTypeKind(pointee) == struct_type ? LLVMGetStructName(pointee) : nullptr;
  return name != nullptr && std::string_view(name).starts_with("opencl.image");
}

std::optional<Scalar> stored_type(const llvm::Instruction* instruction) {
  const int opcode = instruction == nullptr ? 0 : LLVMGetInstructionOpcode(instruction);
  const std::string_view name = opcode == op_call ? builtin_of(instruction).name : "";
  if (opcode != op_store && !name.starts_with("vstore")) return std::nullopt;
  if (name.find("_half") != std::string_view::npos) return Scalar::f16;
  return scalar_of(lane_type(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
}

void coalesce(std::vector<MemoryRange>& ranges) {
  std::ranges::sort(ranges, {},
                    [](const MemoryRange& one) { return std::pair(one.argument, one.offset); });
  std::vector<MemoryRange> joined;
  for (const MemoryRange& range : ranges) {
    if (joined.empty() || joined.back().argument != range.argument ||
        joined.back().offset + joined.back().bytes < range.offset) {
      joined.push_back(range);
    } else {
      MemoryRange& last = joined.back();
      last.bytes = std::max(last.bytes, range.offset + range.bytes - last.offset);
    }
  }
  ranges = std::move(joined);
}

}  // namespace

GlobalMemory::GlobalMemory(const oclgrind::Kernel& kernel, const oclgrind::Memory& memory,
                           bool lists_reads)
    : memory_(memory),
      lists_reads_(lists_reads),
      argument_count_(LLVMCountParams(kernel.getFunction())) {
  const oclgrind::TypedValueMap values(kernel.values_begin(), kernel.values_end());
  for (unsigned index = 0; index < argument_count_; ++index) {
    const llvm::Value* parameter = LLVMGetParam(kernel.getFunction(), index);
    const llvm::Type* type = LLVMTypeOf(parameter);
    if (LLVMGetTypeKind(type) != pointer_type) continue;
    const unsigned space = LLVMGetPointerAddressSpace(type);
    if (space != oclgrind::AddrSpaceGlobal &&
        (space != oclgrind::AddrSpaceConstant || !lists_reads))
      continue;
    const llvm::Type* pointee = LLVMGetElementType(type);
    const oclgrind::Image* image = nullptr;
    if (is_image(pointee))
      std::memcpy(static_cast<void*>(&image), values.at(parameter).data, sizeof(void*));
    const std::size_t address =
        image != nullptr ? image->address : values.at(parameter).getPointer();
    const bool is_constant =
        image != nullptr
            ? kernel.getArgumentAccessQualifier(index) == CL_KERNEL_ARG_ACCESS_READ_ONLY
            : (kernel.getArgumentTypeQualifier(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
    const auto [entry, is_new] =
        allocations_.try_emplace(memory.extractBuffer(address), Allocation{index});
    Allocation& allocation = entry->second;
    if (image == nullptr && (is_new || (!is_constant && !allocation.may_be_written)))
      allocation.declared = layout_of(pointee);
    allocation.may_be_written |= !is_constant;
    allocation.is_restrict |=
        (kernel.getArgumentTypeQualifier(index) & CL_KERNEL_ARG_TYPE_RESTRICT) != 0;
    ++allocation.arguments;
  }
}

bool GlobalMemory::may_be_written(std::size_t address) const {
  const auto found = allocations_.find(memory_.extractBuffer(address));
  return found != allocations_.end() && found->second.may_be_written;
}

bool GlobalMemory::is_shared_by_restrict(std::size_t address) const {
  const Allocation& allocation = allocations_.at(memory_.extractBuffer(address));
  return allocation.is_restrict && allocation.arguments > 1;
}

GlobalMemory::Allocation* GlobalMemory::note(std::vector<MemoryRange>& ranges, std::size_t address,
                                             std::size_t bytes) {
  const auto found = allocations_.find(memory_.extractBuffer(address));
  if (found == allocations_.end()) return nullptr;
  ranges.push_back({found->second.argument, memory_.extractOffset(address), bytes});
  return &found->second;
}

void GlobalMemory::note_read(std::size_t address, std::size_t bytes) {
  if (lists_reads_) note(group_.reads, address, bytes);
}

void GlobalMemory::note_atomic(std::size_t address, std::size_t bytes) {
  note(group_.atomics, address, bytes);
}

void GlobalMemory::note_write(std::size_t address, std::size_t bytes,
                              const llvm::Instruction* instruction) {
  Allocation* allocation = note(group_.writes, address, bytes);
  if (const auto type = stored_type(instruction); type && allocation != nullptr)
    allocation->stored_bytes[*type] += bytes;
}

SimulatedGroup GlobalMemory::take_group() {
  for (auto* ranges : {&group_.writes, &group_.atomics, &group_.reads}) coalesce(*ranges);
  return std::exchange(group_, {});
}

std::vector<Layout> GlobalMemory::layouts() const {
  std::vector<Layout> layouts(argument_count_, Layout{{}, 0});
  for (const auto& [number, allocation] : allocations_) {
    const Layout& declared = allocation.declared;
    const auto commonest = std::ranges::max_element(allocation.stored_bytes, {},
                                                    [](const auto& entry) { return entry.second; });
    const bool is_cast = commonest != allocation.stored_bytes.end() && has_one_type(declared) &&
                         commonest->first != declared.fields[0].type &&
                         size_of(commonest->first) >=
                             (is_floating(commonest->first) ? 0 : size_of(declared.fields[0].type));
    layouts[allocation.argument] = is_cast ? Layout::of(commonest->first) : declared;
  }
  return layouts;
}

}  // namespace clbench::simulator
