#include "results/signature/frame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace clbench::signatures {
namespace {

std::string_view file_of(const Frame& frame) {
  return std::string_view(frame.module).substr(frame.module.rfind('/') + 1);
}

}  // namespace

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool in_runtime(const Frame& frame) {
  if (file_of(frame) == "dyld" ||
      (frame.module.ends_with(".dylib") &&
       starts_with_any(file_of(frame),
                       {"libsystem_", "libdyld", "libdispatch", "libobjc", "libunwind"})))
    return true;
  return starts_with_any(file_of(frame),
                         {"libc.so", "libc-", "libpthread", "libm.so", "libdl", "ld-", "libgcc_s",
                          "libstdc++", "libc++", "libasan", "libubsan", "linux-vdso", "[vdso"});
}

bool is_plumbing(const Frame& frame) {
  return in_runtime(frame) ||
         starts_with_any(file_of(frame), {"bench-worker", "libOpenCL.", "libbenchmark"}) ||
         starts_with_any(
             function_name(frame.symbol),
             {"llvm::report_fatal_error", "llvm::llvm_unreachable", "llvm::report_bad_alloc",
              "llvm::sys::RunSignalHandlers", "std::", "core::panic", "core::result::unwrap_failed",
              "core::option::", "rust_", "__rust", "panic_abort::", "__clang_call_terminate",
              "__cxa_", "__cxxabiv1::"});
}

bool in_layer(const Frame& frame) {
  return file_of(frame) == "libclbench-layer.so" || file_of(frame) == "libclbench-stand-in.so";
}

// Intel and Mesa run kernels in anonymous memory, and PoCL in CACHE/NAME/SHAPE/NAME.so.
bool is_generated(const Frame& frame) {
  if (frame.module.empty() || frame.symbol.starts_with("_pocl_kernel_")) return true;
  const std::string_view file = file_of(frame);
  const auto shape = frame.module.rfind('/', frame.module.size() - file.size() - 2);
  return file.ends_with(".so") && !file.starts_with("lib") && shape != std::string::npos &&
         std::string_view(frame.module)
             .substr(0, shape)
             .ends_with(fmt::format("/{}", file.substr(0, file.size() - 3)));
}

bool in_compiler_library(const Frame& frame) {
  return starts_with_any(file_of(frame), {"libLLVM", "libclang"}) ||
         starts_with_any(function_name(frame.symbol), {"llvm::", "clang::"});
}

bool is_ignored(const Frame& frame, std::span<const std::string> globs) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return glob_matches(glob, std::string(file_of(frame))) ||
           (!frame.symbol.empty() &&
            (glob_matches(glob, frame.symbol) || glob_matches(glob, function_name(frame.symbol))));
  });
}

std::string frame_name(const Frame& frame) {
  if (!frame.symbol.empty()) return function_name(frame.symbol);
  const std::string_view file = file_of(frame);
  return fmt::format("{}+{:#x}", file.substr(0, file.find(".so")), frame.offset);
}

bool runs_passes(const Frame& frame) {
  const std::string name = function_name(frame.symbol);
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  return name.starts_with("llvm::") && !has("Analysis") &&
         (has("PassManager") || has("PassModel") || has("PassAdaptor"));
}

std::string function_name(std::string_view symbol) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  std::string name;
  int depth = 0;
  for (std::size_t i = 0; i < symbol.size(); ++i) {
    const char letter = symbol[i];
    if (symbol.substr(i).starts_with(anonymous)) {
      i += anonymous.size() - 1;
    } else if (depth == 0 && name.ends_with("operator")) {
      return name.append(symbol.substr(i, symbol.find('(', i + 1) - i));
    } else if (letter == '<' || letter == '(' || letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == '>' || letter == ')' || letter == ']' || letter == '}') {
      depth = std::max(depth - 1, 0);
    } else if (depth == 0 && (letter == '.' || letter == '@')) {
      break;
    } else if (depth == 0 && letter == ' ') {
      if (symbol.substr(0, i).ends_with(')')) break;
      name.clear();  // That was the return type.
    } else if (depth == 0) {
      name += letter;
    }
  }
  constexpr std::size_t rust_hash = std::string_view("::h0123456789abcdef").size();
  if (name.size() > rust_hash && name.rfind("::h") == name.size() - rust_hash &&
      name.find_first_not_of("0123456789abcdef", name.size() - 16) == std::string::npos) {
    name.resize(name.size() - rust_hash);
  }
  return name.empty() ? std::string(symbol) : name;
}

}  // namespace clbench::signatures
