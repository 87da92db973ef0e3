#include "workloads/piglit/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

#include "workloads/comparison.hpp"
#include "workloads/rounding.hpp"

namespace clbench::piglit {
namespace {

double tolerance_at(const Expectation& expectation, double expected) {
  const Scalar type = expectation.values.type.scalar;
  const Tolerance& tolerance = expectation.values.tolerance;
  if (!std::isfinite(expected)) return 0;
  const double stated = tolerance.amount * (tolerance.in_ulps ? ulp_at(type, expected) : 1);
  const bool may_be_zero =
      expectation.flushes_denormals && type == Scalar::f32 && std::abs(expected) < FLT_MIN;
  return may_be_zero ? std::max(stated, std::abs(expected)) : stated;
}

}  // namespace

Contents unexpected_contents(const TestArgument& expected) {
  constexpr std::uint8_t other_byte = 0x55;  // finite, and far from all ones in every type
  const Scalar type = expected.type.scalar;
  Bytes contents(expected.pattern.size(), poison_byte);
  const long double poison = number_at(type, contents.data());
  bool changed = false;
  for (std::size_t at = 0; at < contents.size(); at += size_of(type)) {
    const long double wanted = number_at(type, &expected.pattern[at]);
    if (std::isnan(wanted) || std::abs(wanted - poison) <= expected.tolerance.amount) {
      std::fill_n(&contents[at], size_of(type), other_byte);
      changed = true;
    }
  }
  return changed ? Contents{Literal{std::move(contents)}} : Poison{};
}

std::optional<Mismatch> compare(const Expectation& expectation, const Outputs& outputs,
                                const std::string& kernel) {
  const TestArgument& values = expectation.values;
  const Scalar type = values.type.scalar;
  const auto got = outputs.view<std::uint8_t>(expectation.buffer);
  Comparison comparison(outputs, expectation.buffer, type, fmt::format("argument {}", values.index),
                        kernel);
  for (std::size_t index = 0; index < comparison.size(); ++index) {
    if (values.type.lanes == 3 && index % 4 == 3) continue;
    const std::size_t at = index * size_of(type);
    const std::uint8_t* expected = &values.pattern[at % values.pattern.size()];
    const auto wanted = static_cast<double>(number_at(type, expected));
    // Any NaN will do, all ones too: this element did not start as the poison.
    if (std::isnan(wanted) && std::isnan(number_at(type, &got[at]))) continue;
    comparison.expect_element(index, expected, tolerance_at(expectation, wanted));
  }
  return comparison.mismatch();
}

}  // namespace clbench::piglit
