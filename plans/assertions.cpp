#include "plans/assertions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "plans/element_checker.hpp"
#include "plans/snapshot_check.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

double tolerance_at(const ExpectedNumbers& numbers, Scalar type, double expected) {
  if (!std::isfinite(expected)) return 0;
  const Tolerance& tolerance = numbers.tolerance;
  const double stated = tolerance.amount * (tolerance.in_ulps ? ulp_at(type, expected) : 1);
  const bool may_be_zero =
      numbers.flushes_denormals && type == Scalar::f32 && std::abs(expected) < FLT_MIN;
  return may_be_zero ? std::max(stated, std::abs(expected)) : stated;
}

void expect_numbers(ElementChecker& checker, const ExpectedNumbers& numbers, Scalar type,
                    std::span<const std::uint8_t> got) {
  for (std::size_t index = 0; index < checker.size(); ++index) {
    if (numbers.padded && index % 4 == 3) continue;
    const std::size_t at = index * size_of(type);
    const std::uint8_t* expected = &numbers.pattern[at % numbers.pattern.size()];
    const double wanted = number_at(type, expected);
    if (std::isnan(wanted) && std::isnan(number_at(type, &got[at]))) continue;
    checker.expect_element(index, expected, tolerance_at(numbers, type, wanted));
  }
}

void expect_reals(ElementChecker& checker, const ExpectedReals& reals, Scalar type) {
  for (std::size_t index = 0; index < checker.size(); ++index) {
    const double exact = reals.values.at(index);
    if (std::isnan(exact)) {
      checker.expect_element(index, bytes_as(type, exact).data());
    } else {
      checker.expect_near(index, exact, reals.tolerances.at(index));
    }
  }
}

std::optional<Mismatch> mismatch_in(const ExpectedOutput& output, const std::string& kernel,
                                    const Outputs& outputs) {
  ElementChecker checker(outputs, output.buffer, output.type, output.name, kernel);
  const auto got = outputs.view<std::uint8_t>(output.buffer);
  if (std::holds_alternative<ExpectedSnapshot>(output.values) ||
      std::holds_alternative<ExpectedChange>(output.values))
    return snapshot_mismatch(output, kernel, got);
  std::visit(
      Overloaded{[&](const ExpectedBits& bits) { checker.expect_repeated(bits.pattern); },
                 [&](const ExpectedNumbers& numbers) {
                   expect_numbers(checker, numbers, output.type, got);
                 },
                 [&](const ExpectedReals& reals) { expect_reals(checker, reals, output.type); },
                 [](const auto&) {}},
      output.values);
  return checker.mismatch();
}

std::optional<Mismatch> breach_of(const Assertion& assertion, const Outputs& outputs) {
  for (const ExpectedOutput& output : assertion.outputs) {
    auto mismatch = mismatch_in(output, assertion.kernel, outputs);
    if (mismatch) return assertion.must_differ ? std::nullopt : mismatch;
  }
  if (!assertion.must_differ) return std::nullopt;
  return Mismatch{.kernel = assertion.kernel,
                  .detail = "every value matches, though expect_test_fail is set"};
}

}  // namespace

std::optional<Mismatch> first_broken(const std::vector<Assertion>& assertions,
                                     const Outputs& outputs) {
  std::optional<Mismatch> first;
  std::size_t broken = 0;
  for (const Assertion& assertion : assertions) {
    auto mismatch = breach_of(assertion, outputs);
    if (!mismatch || ++broken > 1) continue;
    first = std::move(mismatch);
    if (!assertion.title.empty()) first->detail = assertion.title + ": " + first->detail;
  }
  if (broken > 1) first->detail += fmt::format("; {} of {} tests fail", broken, assertions.size());
  return first;
}

std::string missing_line(const std::vector<std::string>& lines, std::string_view printed) {
  std::map<std::string_view, int> left;
  for (const std::string_view line : split(printed, "\n")) ++left[trimmed(line)];
  for (const std::string& line : lines) {
    if (left[line]-- > 0) continue;
    return fmt::format("it did not print '{}'; it printed '{}'", printable_line(line),
                       printable_line(trimmed(printed.substr(0, 400))));
  }
  return {};
}

std::optional<Failure> wrong_result(const std::vector<Assertion>& assertions,
                                    const std::vector<Snapshot>& buffers) {
  Outputs outputs;
  for (const Snapshot& buffer : buffers) outputs.buffers.push_back(memory_of(buffer));
  const auto mismatch = first_broken(assertions, outputs);
  if (!mismatch) return std::nullopt;
  return Failure{.status = Status::wrong,
                 .activity = {.phase = Phase::check, .kernel = mismatch->kernel},
                 .detail = mismatch->detail,
                 .mismatch = mismatch};
}

}  // namespace clbench
