#include "harness/judge/oclgrind/call.hpp"

#include <algorithm>
#include <charconv>

namespace clbench::simulator {

Builtin builtin_of(const llvm::Instruction* call) {
  const llvm::Value* callee = LLVMGetCalledValue(call);
  std::size_t length = 0;
  const char* start = LLVMGetValueName2(callee, &length);
  const std::string_view symbol(start, length);
  if (!symbol.starts_with("_Z") || LLVMIsDeclaration(callee) == 0) return {};
  std::size_t letters = 0;
  const char* name = std::from_chars(start + 2, start + length, letters).ptr;
  std::string_view parameters =
      symbol.substr(std::min(length, static_cast<std::size_t>(name - start) + letters));
  if (parameters.starts_with("Dv")) parameters.remove_prefix(parameters.find('_') + 1);
  return parameters.empty() ? Builtin{} : Builtin{{name, letters}, parameters.front()};
}

}  // namespace clbench::simulator
