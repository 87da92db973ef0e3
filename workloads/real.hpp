#pragma once

// For workloads whose kernels compute in `real`, which is float or double.

#include "workloads/launching.hpp"
#include "workloads/rounding.hpp"

namespace clbench::workloads {

/// The most that one ULP can be, relative to its value. Tolerances count in these. For doubles
/// it is twice that, since the host's own result is no better than the device's.
constexpr double ulp_of(Scalar type) { return type == Scalar::f32 ? 0x1p-23 : 0x1p-51; }

/// A kernel's `real`, `real2` or `real4` argument.
inline Value real_value(Scalar type, const std::vector<double>& values) {
  return {real_bytes(type, values)};
}

/// An input that holds `values`.
inline Buffer real_table(const std::string& name, Scalar type, const std::vector<double>& values) {
  return {name, values.size() * size_of(type), Literal{real_bytes(type, values)}};
}

/// An output's values as doubles. `outputs` must outlive this.
class Reals {
 public:
  Reals(const Outputs& outputs, BufferId buffer, Scalar type)
      : bytes_(outputs.view<std::uint8_t>(buffer)), single_(type == Scalar::f32) {}

  double operator[](std::size_t index) const {
    return single_ ? view_as<float>(bytes_)[index] : view_as<double>(bytes_)[index];
  }

 private:
  std::span<const std::uint8_t> bytes_;
  bool single_;
};

}  // namespace clbench::workloads
