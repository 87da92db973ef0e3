#include "workloads/scalar.hpp"

#include <algorithm>
#include <array>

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

}  // namespace clbench
