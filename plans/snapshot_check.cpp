#include "plans/snapshot_check.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace clbench {
namespace {

/// Any device may flush a denormal, or an operand that would have given one.
double flushed_below(Scalar type) {
  return type == Scalar::f16 ? 0x1p-14 : type == Scalar::f32 ? FLT_MIN : DBL_MIN;
}

class SnapshotChecker {
 public:
  explicit SnapshotChecker(const ExpectedSnapshot& expected) : expected_(expected) {}

  void check(std::size_t chunk, std::span<const std::uint8_t> got) {
    const Bytes wanted = memory_of(expected_.values, chunk);
    const Bytes slack =
        expected_.slack.bytes == 0 ? Bytes(wanted.size()) : memory_of(expected_.slack, chunk);
    if (std::ranges::count(slack, 0xff) == std::ssize(slack)) return;
    expected_.layout.for_each(chunk * chunk_bytes, wanted.size(), [&](std::size_t at, Scalar type) {
      const bool accepts_any = std::all_of(&slack[at], &slack[at] + size_of(type),
                                           [](std::uint8_t byte) { return byte == 0xff; });
      if (!accepts_any && std::memcmp(&got[at], &wanted[at], size_of(type)) != 0)
        check(chunk * chunk_bytes + at, type, &got[at], &wanted[at], number_at(type, &slack[at]));
    });
  }

  std::optional<Mismatch> mismatch(const ExpectedOutput& output, const std::string& kernel) {
    if (found_.count <= expected_.outliers) return std::nullopt;
    found_.kernel = kernel;
    found_.buffer = static_cast<std::size_t>(output.buffer);
    found_.type = c_name_of(type_);
    found_.total =
        std::max(found_.count, std::uint64_t{expected_.values.bytes / expected_.layout.stride *
                                             expected_.layout.fields.size()});
    const BadValue& first = found_.first.front();
    found_.detail = fmt::format(
        "{} of {} values in '{}' wrong; the first is the {} at index {}: got {}, expected {}",
        found_.count, found_.total, output.name, found_.type, first.index,
        number_text(type_, first.got.data()), number_text(type_, first.expected.data()));
    if (first.tolerance > 0) found_.detail += fmt::format(" within {:.3g}", first.tolerance);
    return found_;
  }

 private:
  void check(std::size_t offset, Scalar type, const std::uint8_t* got, const std::uint8_t* wanted,
             double slack) {
    const double value = number_at(type, wanted);
    if (std::isinf(slack) || (std::isnan(value) && std::isnan(number_at(type, got)))) return;
    double tolerance = slack + expected_.absolute;
    if (is_floating(type) && expected_.ulps > 0 && std::isfinite(value))
      tolerance += expected_.ulps * ulp_at(type, value) + flushed_below(type);
    if (is_within(type, got, wanted, tolerance)) return;
    if (found_.count++ == 0) type_ = type;
    constexpr std::size_t kept = 16;
    const std::size_t width = size_of(type);
    if (type == type_ && found_.first.size() < kept)
      found_.first.push_back(
          {offset / width, Bytes(got, got + width), Bytes(wanted, wanted + width), tolerance});
  }

  const ExpectedSnapshot& expected_;
  Mismatch found_;
  Scalar type_ = Scalar::u8;
};

/// `memory(chunk)` gives the bytes of a chunk of `got`, which need not have its frames.
template <class Memory>
std::optional<Mismatch> compared(const ExpectedOutput& output, const std::string& kernel,
                                 const Snapshot& got, Memory memory) {
  if (const auto* change = std::get_if<ExpectedChange>(&output.values)) {
    if (got != change->before) return std::nullopt;
    return Mismatch{.kind = WrongKind::unwritten,
                    .kernel = kernel,
                    .buffer = static_cast<std::size_t>(output.buffer),
                    .type = "uchar",
                    .detail = fmt::format("'{}' was never written", output.name)};
  }
  const auto& expected = std::get<ExpectedSnapshot>(output.values);
  SnapshotChecker checker(expected);
  for (std::size_t chunk = 0; chunk < got.chunks.size(); ++chunk) {
    if (got.chunks[chunk] != expected.values.chunks.at(chunk)) checker.check(chunk, memory(chunk));
  }
  return checker.mismatch(output, kernel);
}

}  // namespace

std::optional<Mismatch> snapshot_mismatch(const ExpectedOutput& output, const std::string& kernel,
                                          std::span<const std::uint8_t> got) {
  return compared(output, kernel, snapshot_of(got, [](const std::string&) { return true; }),
                  [&](std::size_t chunk) { return got.subspan(chunk * chunk_bytes); });
}

std::optional<Mismatch> snapshot_mismatch(const ExpectedOutput& output, const std::string& kernel,
                                          const Snapshot& got) {
  return compared(output, kernel, got, [&](std::size_t chunk) { return memory_of(got, chunk); });
}

}  // namespace clbench
