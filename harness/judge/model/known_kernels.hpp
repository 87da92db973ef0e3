#pragma once

// The kernels whose results the model predicts, so that a trace can see from the device's side. It
// knows them by their programs' whole source.

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "harness/judge/model/state.hpp"

namespace clbench::model {

/// Copies as many bytes as it has work-items, in one dimension, between buffers or SVM.
inline constexpr std::string_view copy_kernel_name = "copy_bytes";
inline constexpr std::string_view copy_kernel_source =
    "kernel void copy_bytes(global const uchar* from, global uchar* to) {\n"
    "  to[get_global_id(0)] = from[get_global_id(0)];\n"
    "}\n";

/// Sets as many bytes as it has work-items, in one dimension.
inline constexpr std::string_view fill_kernel_name = "fill_bytes";
inline constexpr std::string_view fill_kernel_source =
    "kernel void fill_bytes(global uchar* to, uchar value) {\n"
    "  to[get_global_id(0)] = value;\n"
    "}\n";

/// Copies a whole image to a buffer, with a work-item for each pixel.
inline constexpr std::string_view pixel_kernel_name = "copy_pixels";
inline constexpr std::string_view pixel_kernel_source =
    "constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | "
    "CLK_FILTER_NEAREST;\n"
    "kernel void copy_pixels(read_only image2d_t from, global uchar* to) {\n"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "  vstore4(convert_uchar4(read_imageui(from, exact, at)), at.y * get_image_width(from) + at.x, "
    "to);\n"
    "}\n";
bool suits_pixel_kernel(const std::optional<trace::Image>& image);

/// Requires a size of work-group. Each work-item on an axis writes its local id along that axis, as
/// the uint at 3 * global id + axis. A compiler may take get_local_size for a constant, so that
/// would show nothing.
inline constexpr std::string_view group_kernel_name = "local_ids";
std::string group_kernel_source(const std::array<trace::Word, 3>& required);

/// Build options that change none of these kernels.
inline constexpr std::string_view harmless_options = "-D UNUSED=1";

bool is_known_source(const std::string& source);

/// Returns the effect of a launch, if its kernel is one of these and stays within its memory.
std::optional<Effect> known_effect(const State& state, const Call& launch);

/// Whether the call makes a context of the target's device, with no property and no callback.
bool is_plain_context(const Call& call);

}  // namespace clbench::model
