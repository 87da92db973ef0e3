#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace clbench {

enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

std::size_t size_of(Scalar type);

/// OpenCL C's name: "uchar", "half".
std::string_view c_name_of(Scalar type);
std::optional<Scalar> scalar_with_c_name(std::string_view name);

}  // namespace clbench
