#pragma once

// What the families share in turning parameters and a device into programs and launches.

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "workloads/workload.hpp"

namespace clbench::workloads {

/// The `type` parameter, "f32" or "f64".
Scalar real_type(const Parameters& parameters);

/// A Skip if the device cannot compute in `type`.
std::optional<Skip> lacking(Scalar type, const DeviceFacts& device);

/// How a tuned kernel spreads its work.
enum class Shape {
  cpu,  ///< few work-items, each with long loops over explicit vectors
  gpu,  ///< many scalar work-items, which share local memory
};

/// The `shape` parameter if there is one, and otherwise what suits the device.
Shape shape_for(const Parameters& parameters, const DeviceFacts& device);

/// How many values of `type` the CPU shape puts in one vector: 4, 8 or 16.
std::size_t vector_lanes(Scalar type, const DeviceFacts& device);

/// The largest power of two, up to `wanted`, that the device allows as a 1-D work-group.
std::size_t group_size(const DeviceFacts& device, std::size_t wanted = 256);

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
  return (count + unit - 1) / unit;
}
constexpr std::size_t round_up(std::size_t count, std::size_t unit) {
  return divide_up(count, unit) * unit;
}

/// kernels/real.cl, which defines `real` as `type`, followed by `files`.
Program real_program(Scalar type, std::initializer_list<std::string_view> files,
                     const std::string& options = {});

/// A launch of the first program with at least `items` work-items, in groups of `group`.
Launch linear_launch(std::string kernel, std::vector<Argument> arguments, std::size_t items,
                     std::size_t group);

/// The kernel or the library function that a step runs; empty for a fill.
std::string kernel_of(const Step& step);

inline Value uint_value(std::size_t value) { return {bytes_of(static_cast<std::uint32_t>(value))}; }
inline Value ulong_value(std::uint64_t value) { return {bytes_of(value)}; }

/// The memory of `values` once rounded to `type`, which is float or double.
Bytes real_bytes(Scalar type, const std::vector<double>& values);

}  // namespace clbench::workloads
