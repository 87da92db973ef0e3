#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "support/bytes.hpp"

namespace clbench {

/// Fingerprints hold these numbers, so a new type goes last.
enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

std::size_t size_of(Scalar type);

/// OpenCL C's name: "uchar", "half".
std::string_view c_name_of(Scalar type);
std::optional<Scalar> scalar_with_c_name(std::string_view name);

bool is_floating(Scalar type);

/// The number that `memory` holds. A 64-bit integer is rounded, so compare with is_within.
double number_at(Scalar type, const std::uint8_t* memory);

/// Whether two numbers differ by `tolerance` at most. Integers are compared as integers, an
/// infinity is near only itself, and NaN is near nothing.
bool is_within(Scalar type, const std::uint8_t* a, const std::uint8_t* b, double tolerance);

/// The gap between neighbouring values of a floating type at `value` (OpenCL 1.2, section 7.4).
double ulp_at(Scalar type, double value);

/// The memory of `number` as a `type`: rounded to nearest, or for an integer truncated. An integer
/// type must be able to hold it.
Bytes bytes_as(Scalar type, double number);

/// The number that `memory` holds, with as many digits as tell it from its neighbours.
std::string number_text(Scalar type, const std::uint8_t* memory);

}  // namespace clbench
