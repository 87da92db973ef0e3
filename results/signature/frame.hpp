#pragma once

// What kind of code one frame is in.

#include <span>
#include <string>
#include <string_view>

#include "results/failure.hpp"

namespace clbench::signatures {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts);

/// In the C or C++ runtime.
bool in_runtime(const Frame& frame);
/// The runtimes, the ICD loader, ourselves, and ways of aborting.
bool is_plumbing(const Frame& frame);
/// In the layer that records a program's calls.
bool in_layer(const Frame& frame);
/// In code that a driver generated for a kernel.
bool is_generated(const Frame& frame);
/// In LLVM or Clang, whether or not the driver links them statically.
bool in_compiler_library(const Frame& frame);
/// In one of LLVM's pass managers.
bool runs_passes(const Frame& frame);
/// Whether a glob matches its symbol, its function's name or its module's file name.
bool is_ignored(const Frame& frame, std::span<const std::string> globs);

/// A demangled symbol less what changes between builds: arguments, template arguments, return
/// type, symbol version and the compiler's suffixes.
std::string function_name(std::string_view symbol);

/// Its function's name. Without a symbol, its module and offset, which hold for one build.
std::string frame_name(const Frame& frame);

}  // namespace clbench::signatures
