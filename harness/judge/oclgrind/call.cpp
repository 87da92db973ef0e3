#include "harness/judge/oclgrind/call.hpp"

#include <charconv>
#include <cmath>

namespace clbench::simulator {

Builtin builtin_of(const void* call) {
  const llvm::Value* callee = LLVMGetCalledValue(call);
  std::size_t length = 0;
  const char* start = LLVMGetValueName2(callee, &length);
  const std::string_view symbol(start, length);
  if (symbol.starts_with("llvm.fmuladd")) return {"mad", symbol.ends_with("f64") ? 'd' : 'f'};
  if (!symbol.starts_with("_Z") || LLVMIsDeclaration(callee) == 0) return {};
  std::size_t letters = 0;
  const char* name = std::from_chars(start + 2, start + length, letters).ptr;
  std::string_view parameters =
      symbol.substr(std::min(length, static_cast<std::size_t>(name - start) + letters));
  if (parameters.starts_with("Dv")) parameters.remove_prefix(parameters.find('_') + 1);
  return parameters.empty() ? Builtin{} : Builtin{{name, letters}, parameters.front()};
}

oclgrind::Memory& Executed::memory_of(unsigned index) const {
  return *item.getMemory(
      LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, index))));
}

TypedValue Executed::pointee(unsigned index, unsigned bytes, unsigned lanes) const {
  const oclgrind::Memory& memory = memory_of(index);
  const std::size_t address = operand(index).getPointer();
  if (!memory.isAddressValid(address, std::size_t{bytes} * lanes)) return {bytes, 0, nullptr};
  return {bytes, lanes, static_cast<unsigned char*>(memory.getPointer(address))};
}

bool fits(double number, unsigned bytes, bool is_signed) {
  const double end = std::ldexp(1, static_cast<int>(8 * bytes) - (is_signed ? 1 : 0));
  return std::trunc(number) >= (is_signed ? -end : 0) && number < end;
}

}  // namespace clbench::simulator
