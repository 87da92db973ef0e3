#pragma once

// These functions say what kind of code one frame is in.

#include <span>
#include <string>
#include <string_view>

#include "results/failure.hpp"

namespace clbench::signatures {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts);

/// The frame is in the C or C++ runtime.
bool in_runtime(const Frame& frame);
/// The frame is in a runtime, the ICD loader or clbench, or is a way of aborting.
bool is_plumbing(const Frame& frame);
/// The frame is in the layer that records a program's calls.
bool in_layer(const Frame& frame);
/// The frame is in code that a driver generated for a kernel.
bool is_generated(const Frame& frame);
/// The frame is in LLVM or Clang, whether or not the driver links them statically.
bool in_compiler_library(const Frame& frame);
/// The frame is in one of LLVM's pass managers.
bool runs_passes(const Frame& frame);
/// A glob matches the frame's symbol, its function's name or its module's file name.
bool is_ignored(const Frame& frame, std::span<const std::string> globs);

/// Returns a demangled symbol without what changes between builds: arguments, template arguments,
/// return type, symbol version and the compiler's suffixes.
std::string function_name(std::string_view symbol);

/// Returns the function's name, or else the frame's module and offset, which hold for one build.
std::string frame_name(const Frame& frame);

}  // namespace clbench::signatures
