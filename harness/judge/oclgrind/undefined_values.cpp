#include "harness/judge/oclgrind/undefined_values.hpp"

#include <array>
#include <cstring>
#include <utility>
#include "harness/judge/oclgrind/images.hpp"

namespace clbench::simulator {
namespace {

constexpr std::uint8_t first_junk = 0x5b;

/// As bytes of a number, these give zero, a NaN or -1, and large and small ones of both signs.
constexpr std::array<std::uint8_t, 6> other_junk{0x00, 0xff, 0x7e, 0xc6, 0x01, 0x3e};

constexpr const char* bad_read_text = "reads out of bounds";
constexpr const char* unfit_conversion = "converts a real that its integer type cannot hold";

bool overflows(int opcode, std::int64_t a, std::int64_t b, std::int64_t result) {
  std::int64_t exact = 0;
  const bool beyond = opcode == op_add   ? __builtin_add_overflow(a, b, &exact)
                      : opcode == op_sub ? __builtin_sub_overflow(a, b, &exact)
                                         : __builtin_mul_overflow(a, b, &exact);
  return beyond || exact != result;
}

/// Returns how a call's arguments leave one lane of its result undefined, or null.
const char* undefined_argument(const Executed& call, unsigned lane) {
  const Builtin& builtin = call.builtin;
  if (builtin.is({"mul24", "mad24"})) {
    const auto is_wide = [&](unsigned index) {
      const std::int64_t least = builtin.takes_signed() ? -(1 << 23) : 0;
      const std::int64_t number = call.with_sign(index, lane);
      return number < least || number >= least + (1 << 24);
    };
    return is_wide(0) || is_wide(1) ? "gives mul24 or mad24 a factor of over 24 bits" : nullptr;
  }
  // Oclgrind cannot give us a half, whose code is Dh.
  if (builtin.name == "clamp" && builtin.type != 'D') {
    const bool crossed = builtin.takes_reals() ? call.real(1, lane) > call.real(2, lane)
                         : builtin.takes_signed()
                             ? call.with_sign(1, lane) > call.with_sign(2, lane)
                             : call.without_sign(1, lane) > call.without_sign(2, lane);
    return crossed ? "gives clamp a lower bound above its upper one" : nullptr;
  }
  if (!builtin.takes_reals()) return nullptr;
  if (builtin.name == "smoothstep" && call.real(0, lane) >= call.real(1, lane))
    return "gives smoothstep a first edge that is not below its second";
  return builtin.converts_to_integer() && builtin.name.find("_sat") == std::string_view::npos &&
                 !fits(call.real(0, lane), call.result.size, !builtin.name.starts_with("convert_u"))
             ? unfit_conversion
             : nullptr;
}

/// Returns the position of the pointer among the operands of a load or of a call to vload.
unsigned pointer_operand(const Executed& load) { return load.opcode == op_load ? 0 : 1; }

}  // namespace

UndefinedValues::UndefinedValues(const Variation& variation, DiagnosticSink report)
    : variation_(variation),
      report_(std::move(report)),
      junk_(variation.kind == Variation::Kind::undefined_values
                ? other_junk.at(variation.seed % other_junk.size())
                : first_junk) {}

void UndefinedValues::fill(std::uint8_t* memory, std::size_t bytes) const {
  std::memset(memory, variation_.line == 0 ? junk_ : first_junk, bytes);
}

void UndefinedValues::found(const Executed& executed, unsigned lane, Diagnostic::Kind kind,
                            const char* text) {
  report_({kind, text, executed.line()});
  const bool varies = variation_.kind == Variation::Kind::undefined_values &&
                      (variation_.line == 0 || variation_.line == executed.line());
  const TypedValue& result = executed.result;
  // Oclgrind gives a read out of bounds no value at all.
  if (varies || kind == Diagnostic::Kind::bad_read)
    std::memset(result.data + std::size_t{lane} * result.size, varies ? junk_ : first_junk,
                result.size);
}

/// An unset value is known by its junk. A set one can look the same, which is harmless: it is
/// changed only to find the line, once other junk has been seen to change the outputs.
void UndefinedValues::check_load(const Executed& executed) {
  if (variation_.kind == Variation::Kind::undefined_values && variation_.line == 0) return;
  const TypedValue& result = executed.result;
  for (unsigned lane = 0; lane < result.num; ++lane) {
    const unsigned char* start = result.data + std::size_t{lane} * result.size;
    if (std::all_of(start, start + result.size,
                    [](unsigned char byte) { return byte == first_junk; }) &&
        executed.memory_of(pointer_operand(executed)).getAddressSpace() !=
            oclgrind::AddrSpaceGlobal)
      found(executed, lane, Diagnostic::Kind::undefined_value, unset_read_text);
  }
}

/// Libraries read a last pixel of three bytes as a vector of four, and use only the lanes that
/// exist.
void UndefinedValues::load_valid_lanes(const Executed& executed) {
  const TypedValue& result = executed.result;
  const unsigned pointer = pointer_operand(executed);
  const oclgrind::Memory& memory = executed.memory_of(pointer);
  std::size_t address = executed.operand(pointer).getPointer();
  if (pointer == 1) address += executed.operand(0).getUInt() * result.size * result.num;
  for (unsigned lane = 0; lane < result.num; ++lane, address += result.size) {
    if (memory.isAddressValid(address, result.size)) {
      std::memcpy(result.data + std::size_t{lane} * result.size, memory.getPointer(address),
                  result.size);
    } else {
      found(executed, lane, Diagnostic::Kind::bad_read, bad_read_text);
    }
  }
}

void UndefinedValues::check_arithmetic(const Executed& executed, unsigned lane) {
  const int opcode = executed.opcode;
  const TypedValue& result = executed.result;
  const auto unspecified = [&](const char* text) {
    found(executed, lane, Diagnostic::Kind::unspecified_value, text);
  };
  const bool signed_division = opcode == op_sdiv || opcode == op_srem;
  if (opcode == op_add || opcode == op_sub || opcode == op_mul) {
    if (has_no_signed_wrap(executed.instruction) &&
        overflows(opcode, executed.with_sign(0, lane), executed.with_sign(1, lane),
                  result.getSInt(lane)))
      found(executed, lane, Diagnostic::Kind::undefined_value, "overflows a signed integer");
  } else if (signed_division || opcode == op_udiv || opcode == op_urem) {
    const bool is_least = executed.without_sign(0, lane) == std::uint64_t{1}
                                                                << (8 * result.size - 1);
    const std::int64_t divisor = executed.with_sign(1, lane);
    if (divisor == 0) unspecified("divides an integer by zero");
    if (signed_division && is_least && divisor == -1)
      unspecified("divides the least integer by -1");
  } else if (opcode == op_to_signed || opcode == op_to_unsigned) {
    if (!fits(executed.real(0, lane), result.size, opcode == op_to_signed))
      unspecified(unfit_conversion);
  } else if (!executed.builtin.name.empty()) {
    if (const char* text = undefined_argument(executed, lane)) unspecified(text);
  }
}

void UndefinedValues::check_pointer(const Executed& executed) {
  const llvm::Instruction* instruction = executed.instruction;
  const std::size_t address = executed.result.getPointer();
  const llvm::Type* type = LLVMGetGEPSourceElementType(instruction);
  // Unoptimised code takes one step at a time.
  if (LLVMGetTypeKind(type) == struct_type && LLVMGetNumOperands(instruction) == 3) {
    const llvm::Type* member =
        LLVMStructGetTypeAtIndex(type, static_cast<unsigned>(executed.operand(2).getUInt()));
    if (executed.memory_of(0).getAddressSpace() == oclgrind::AddrSpacePrivate)
      members_[&executed.item][address] = {address, oclgrind::getTypeSize(member)};
    return;
  }
  const auto of_item = members_.find(&executed.item);
  if (of_item == members_.end() || LLVMGetTypeKind(type) == struct_type ||
      executed.memory_of(0).getAddressSpace() != oclgrind::AddrSpacePrivate)
    return;
  auto& members = of_item->second;
  const auto from = members.find(executed.operand(0).getPointer());
  if (from == members.end() || oclgrind::getTypeSize(type) > from->second.bytes) return;
  const Member member = from->second;
  const void* use = LLVMGetFirstUse(instruction);
  const int next = use == nullptr ? 0 : LLVMGetInstructionOpcode(LLVMGetUser(use));
  const bool accessed =
      next == op_load || (next == op_store && static_cast<const void*>(LLVMGetOperand(
                                                  LLVMGetUser(use), 1)) == instruction);
  const std::size_t offset = address - member.start;
  if (offset > member.bytes || (accessed && offset == member.bytes))
    return report_({Diagnostic::Kind::bad_pointer, "moves a pointer out of its member of a struct",
                    executed.line()});
  if (offset < member.bytes) members[address] = member;
}

void UndefinedValues::check(const Executed& executed) {
  const auto found_in_all_lanes = [&](Diagnostic::Kind kind, const char* text) {
    if (executed.result.size == 0) return report_({Diagnostic::Kind::fault, text, executed.line()});
    for (unsigned lane = 0; lane < executed.result.num; ++lane) found(executed, lane, kind, text);
  };
  const std::string_view name = executed.builtin.name;
  if (std::exchange(has_read_badly_, false)) {
    const bool copies_lanes =
        executed.opcode == op_load ||
        (name.starts_with("vload") && name.find("half") == std::string_view::npos);
    return copies_lanes ? load_valid_lanes(executed)
                        : found_in_all_lanes(Diagnostic::Kind::bad_read, bad_read_text);
  }
  if (executed.opcode == op_load || name.starts_with("vload")) return check_load(executed);
  if (executed.opcode == op_element_pointer) return check_pointer(executed);
  if (executed.opcode == op_alloca) {
    // Private memory is used again. The upper bits of an address are its allocation's number.
    const auto of_item = members_.find(&executed.item);
    if (of_item == members_.end()) return;
    auto& members = of_item->second;
    const std::size_t start = executed.result.getPointer();
    members.erase(members.lower_bound(start), members.lower_bound(start + (std::size_t{1} << 32)));
  } else if (name.starts_with("read_image") || name.starts_with("write_image")) {
    if (const char* text = undefined_image_access(executed))
      found_in_all_lanes(Diagnostic::Kind::bad_read, text);
  } else if (executed.result.size > 0) {
    for (unsigned lane = 0; lane < executed.result.num; ++lane) check_arithmetic(executed, lane);
  }
}

}  // namespace clbench::simulator
