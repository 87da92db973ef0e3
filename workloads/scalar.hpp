#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "support/bytes.hpp"

namespace clbench {

enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

std::size_t size_of(Scalar type);

/// OpenCL C's name: "uchar", "half".
std::string_view c_name_of(Scalar type);
std::optional<Scalar> scalar_with_c_name(std::string_view name);

bool is_floating(Scalar type);

/// The number that `memory` holds. A long double is exact for 64-bit integers too.
long double number_at(Scalar type, const std::uint8_t* memory);

/// The memory of `number` as a `type`: rounded to nearest, or for an integer truncated. An integer
/// type must be able to hold it.
Bytes bytes_as(Scalar type, long double number);

/// The number that `memory` holds, with as many digits as tell it from its neighbours.
std::string number_text(Scalar type, const std::uint8_t* memory);

}  // namespace clbench
