#pragma once

// The kernels whose results the model predicts, so that a trace can see from the device's side. It
// knows them by their names and by their programs' whole source.

#include <array>
#include <string>
#include <string_view>

#include "plans/trace/table.hpp"

namespace clbench::model {

/// Copies as many bytes as it has work-items, in one dimension, between buffers or SVM.
inline constexpr std::string_view copy_kernel_name = "copy_bytes";
inline constexpr std::string_view copy_kernel_source =
    "kernel void copy_bytes(global const uchar* from, global uchar* to) {\n"
    "  to[get_global_id(0)] = from[get_global_id(0)];\n"
    "}\n";

/// Requires a size of work-group. Each work-item on an axis writes its local id along that axis, as
/// the uint at 3 * global id + axis. A compiler may take get_local_size for a constant, so that
/// would show nothing.
inline constexpr std::string_view group_kernel_name = "local_ids";
std::string group_kernel_source(const std::array<trace::Word, 3>& required);

}  // namespace clbench::model
