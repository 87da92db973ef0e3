#include "workloads/scalar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "workloads/host_type.hpp"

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

long double number_at(Scalar type, const std::uint8_t* memory) {
  return with_host_type(type, [&](auto value) {
    std::memcpy(static_cast<void*>(&value), memory, sizeof value);
    return static_cast<long double>(value);
  });
}

Bytes bytes_as(Scalar type, long double number) {
  return with_host_type(type, [&]<class T>(T) { return bytes_of(static_cast<T>(number)); });
}

std::string number_text(Scalar type, const std::uint8_t* memory) {
  const long double number = number_at(type, memory);
  if (!is_floating(type)) return fmt::format("{:.0f}", number);
  return type == Scalar::f64 ? fmt::to_string(static_cast<double>(number))
                             : fmt::to_string(static_cast<float>(number));
}

}  // namespace clbench
