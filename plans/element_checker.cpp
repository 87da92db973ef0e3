#include "plans/element_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clbench {
namespace {

/// Enough to show a pattern, such as one lane of a vector.
constexpr std::size_t kept_bad_values = 16;

}  // namespace

ElementChecker::ElementChecker(const Outputs& outputs, BufferId buffer, Scalar type,
                               std::string name, std::string kernel)
    : got_(outputs.view<std::uint8_t>(buffer)),
      type_(type),
      width_(size_of(type)),
      name_(std::move(name)),
      mismatch_{.kind = WrongKind::unwritten,
                .kernel = std::move(kernel),
                .buffer = static_cast<std::size_t>(buffer),
                .type = std::string(c_name_of(type))} {}

bool ElementChecker::expect_element(std::size_t index, const std::uint8_t* expected,
                                    double tolerance) {
  ++mismatch_.total;
  const std::uint8_t* have = element(index).data();
  const bool right = std::isnan(number_at(type_, expected))
                         ? std::isnan(number_at(type_, have)) && !poisoned(index)
                         : is_within(type_, have, expected, tolerance);
  if (!right) reject(index, expected, tolerance);
  return right;
}

void ElementChecker::expect_repeated(const Bytes& pattern) {
  mismatch_.total += size();
  // Bytes repeat a pattern if they start with it and equal themselves shifted by its length.
  const std::size_t head = std::min(pattern.size(), got_.size());
  if (std::equal(got_.data(), got_.data() + head, pattern.data()) &&
      std::equal(got_.data() + head, got_.data() + got_.size(), got_.data())) {
    return;
  }
  for (std::size_t index = 0; index < size(); ++index) {
    const std::uint8_t* expected = &pattern[index * width_ % pattern.size()];
    if (std::memcmp(element(index).data(), expected, width_) != 0) reject(index, expected, 0);
  }
}

std::optional<Mismatch> ElementChecker::mismatch() const {
  if (mismatch_.count == 0) return std::nullopt;
  Mismatch found = mismatch_;
  const BadValue& first = found.first.front();
  found.detail = fmt::format(
      "{} of {} values in '{}' {}; the first is at index {}: got {}, expected {}", found.count,
      found.total, name_, found.kind == WrongKind::unwritten ? "never written" : "wrong",
      first.index, number_text(type_, first.got.data()), number_text(type_, first.expected.data()));
  if (first.tolerance > 0) found.detail += fmt::format(" within {:.3g}", first.tolerance);
  return found;
}

void ElementChecker::reject(std::size_t index, double expected, double tolerance) {
  reject(index, bytes_as(type_, expected).data(), tolerance);
}

void ElementChecker::reject(std::size_t index, const std::uint8_t* expected, double tolerance) {
  ++mismatch_.count;
  if (!poisoned(index)) mismatch_.kind = WrongKind::value;
  if (mismatch_.first.size() < kept_bad_values) {
    mismatch_.first.push_back(
        {index, bytes_of_each(element(index)), Bytes(expected, expected + width_), tolerance});
  }
}

std::span<const std::uint8_t> ElementChecker::element(std::size_t index) const {
  return got_.subspan(index * width_, width_);
}

bool ElementChecker::poisoned(std::size_t index) const {
  return std::ranges::all_of(element(index), [](std::uint8_t byte) { return byte == poison_byte; });
}

}  // namespace clbench
