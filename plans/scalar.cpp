#include "plans/scalar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "plans/host_type.hpp"

namespace clbench {
namespace {

struct ScalarTraits {
  std::string_view c_name;
  std::size_t size;
};

// In the order of the enumerators.
constexpr std::array<ScalarTraits, 11> scalar_traits{{{"char", 1},
                                                      {"uchar", 1},
                                                      {"short", 2},
                                                      {"ushort", 2},
                                                      {"int", 4},
                                                      {"uint", 4},
                                                      {"long", 8},
                                                      {"ulong", 8},
                                                      {"half", 2},
                                                      {"float", 4},
                                                      {"double", 8}}};

template <class T>
T value_at(const std::uint8_t* memory) {
  T value{};
  std::memcpy(static_cast<void*>(&value), memory, sizeof value);
  return value;
}

}  // namespace

std::size_t size_of(Scalar type) { return scalar_traits.at(static_cast<std::size_t>(type)).size; }

std::string_view c_name_of(Scalar type) {
  return scalar_traits.at(static_cast<std::size_t>(type)).c_name;
}

std::optional<Scalar> scalar_with_c_name(std::string_view name) {
  const auto* found = std::ranges::find(scalar_traits, name, &ScalarTraits::c_name);
  if (found == scalar_traits.end()) return std::nullopt;
  return static_cast<Scalar>(found - scalar_traits.begin());
}

bool is_floating(Scalar type) { return type >= Scalar::f16; }

double number_at(Scalar type, const std::uint8_t* memory) {
  return with_host_type(type, [&]<class T>(T) { return static_cast<double>(value_at<T>(memory)); });
}

bool is_within(Scalar type, const std::uint8_t* a, const std::uint8_t* b, double tolerance) {
  return with_host_type(type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const auto [low, high] = std::minmax({value_at<T>(a), value_at<T>(b)});
      const auto distance = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
      return tolerance >= 0x1p64 || distance <= static_cast<std::uint64_t>(tolerance);
    } else {
      const double x = number_at(type, a);
      const double y = number_at(type, b);
      return x == y || (std::isfinite(x - y) && std::abs(x - y) <= tolerance);
    }
  });
}

double ulp_at(Scalar type, double value) {
  const int fraction_bits = type == Scalar::f16 ? 10 : type == Scalar::f32 ? 23 : 52;
  const int least_exponent = type == Scalar::f16 ? -14 : type == Scalar::f32 ? -126 : -1022;
  return std::ldexp(1.0, std::max(std::ilogb(value), least_exponent) - fraction_bits);
}

Bytes bytes_as(Scalar type, double number) {
  return with_host_type(type, [&]<class T>(T) { return bytes_of(static_cast<T>(number)); });
}

std::string number_text(Scalar type, const std::uint8_t* memory) {
  return with_host_type(type, [&]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T>) {
      return fmt::to_string(+value_at<T>(memory));
    } else {
      return fmt::to_string(static_cast<float>(number_at(type, memory)));
    }
  });
}

}  // namespace clbench
