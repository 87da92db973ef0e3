#include "harness/judge/reference/leeway.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include "plans/image_format.hpp"
#include "plans/snapshot_check.hpp"

namespace clbench::referee {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

double largest_in(const Snapshot& values, const Layout& layout) {
  const Bytes memory = memory_of(values);
  double largest = 0;
  layout.for_each(0, memory.size(), [&](std::size_t at, Scalar type) {
    if (const double size = std::abs(number_at(type, &memory[at])); std::isfinite(size))
      largest = std::max(largest, size);
  });
  return largest;
}

double distance_moved(double right, double other, Nudge nudge) {
  if (right == other || (std::isnan(other) && (nudge.thorough || std::isnan(right)))) return 0;
  return std::isfinite(right) && std::isfinite(other) ? std::abs(right - other) : infinite;
}

/// Up to a power of two, of which there are few, so that it compresses.
Bytes slack_bytes(Scalar type, double slack) {
  if (slack > 0 && std::isfinite(slack)) slack = std::exp2(std::ceil(std::log2(slack)));
  if (is_floating(type)) return bytes_as(type, slack);
  const int bits = 8 * static_cast<int>(size_of(type)) - (c_name_of(type).starts_with('u') ? 0 : 1);
  return bytes_as(type,
                  std::min(std::ceil(slack), std::floor(std::nextafter(std::ldexp(1, bits), 0))));
}

}  // namespace

Leeway::Leeway(const Plan& plan, const Traits& traits, const Layouts& layouts,
               const std::vector<Snapshot>& right)
    : traits_(traits) {
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    ExpectedSnapshot& buffer =
        buffers_.emplace_back(ExpectedSnapshot{.layout = layouts.buffers.at(i)});
    if (!traits.reals) continue;
    // The most that one function may be off by; a sum in any order can lose what a half_ one does.
    const bool halves = std::ranges::count(buffer.layout.fields, Scalar::f16, &Field::type) != 0;
    buffer.ulps = halves ? 4 : traits.relaxed ? 8192 : 16;
    const auto pixel =
        plan.buffers[i].image ? pixel_format_of(*plan.buffers[i].image) : std::nullopt;
    // OpenCL 3.0, section 8.3.1.1: a write may be off by 0.6, so two may differ by one.
    if (pixel && pixel->normalized) buffer.absolute = pixel->packed ? infinite : 1;
    // Hardware weighs each of up to three axes in 256ths.
    if (traits.filters) buffer.absolute += 3.0 / 256 * largest_in(right.at(i), buffer.layout);
  }
}

Bytes Leeway::slack_of(std::size_t buffer, std::size_t chunk, const Snapshot& right,
                       const std::vector<NudgedRun>& runs, std::uint64_t& jumps) {
  const Layout& layout = buffers_[buffer].layout;
  const Bytes memory = memory_of(right, chunk);
  const auto for_each = [&](auto visit) {
    std::size_t index = 0;
    layout.for_each(chunk * chunk_bytes, memory.size(),
                    [&](std::size_t at, Scalar type) { visit(index++, at, type); });
  };
  std::vector<double> spread;
  for_each([&](std::size_t, std::size_t at, Scalar type) {
    spread.push_back(traits_.finite_only && !std::isfinite(number_at(type, &memory[at])) ? infinite
                                                                                         : 0);
  });
  for (const NudgedRun& run : runs) {
    if (run.buffers.at(buffer).chunks.at(chunk) == right.chunks[chunk]) continue;
    const Bytes other = memory_of(run.buffers[buffer], chunk);
    for_each([&](std::size_t index, std::size_t at, Scalar type) {
      spread[index] = std::max(
          spread[index],
          distance_moved(number_at(type, &memory[at]), number_at(type, &other[at]), run.nudge));
    });
  }
  Bytes slack(memory.size());
  const std::size_t period = layout.fields.size();
  for_each([&](std::size_t index, std::size_t at, Scalar type) {
    const double size = std::abs(number_at(type, &memory[at]));
    double tolerance = 2 * spread[index];
    // By chance, the nudges can cancel in one real. The least moved of its neighbours stands in.
    constexpr std::size_t reach = 4;
    double neighbours = infinite;
    for (std::size_t step = 1; step <= reach && is_floating(type); ++step) {
      for (const std::size_t other : {index - step * period, index + step * period}) {
        if (other < spread.size() && spread[other] > 0)
          neighbours = std::min(neighbours, spread[other]);
      }
    }
    if (spread[index] > 0 && std::isfinite(neighbours)) tolerance = std::max(tolerance, neighbours);
    std::ranges::copy(slack_bytes(type, tolerance), &slack[at]);
    if (spread[index] > 0 && (!is_floating(type) || spread[index] > size / 256)) ++jumps;
    if (tolerance > 0) ++widened_;
    if (tolerance > size / 10 && tolerance > (is_floating(type) ? 0 : 2)) ++loose_;
  });
  return slack;
}

bool Leeway::measure(const Plan& plan, const Layouts& layouts, const std::vector<Snapshot>& right,
                     const std::function<Observation(const Plan&)>& run) {
  std::vector<NudgedRun> runs;
  for (const Nudge nudge : {Nudge{1, false}, Nudge{-1, false}, Nudge{1, true}, Nudge{-1, true}}) {
    if (Observation observation = run(nudged(plan, layouts, traits_, nudge)); !observation.failure)
      runs.push_back({nudge, std::move(observation.buffers)});
  }
  for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
    Snapshot slack{right.at(buffer).bytes};
    std::uint64_t jumps = 0;
    for (std::size_t chunk = 0; chunk < right[buffer].chunks.size(); ++chunk)
      slack.chunks.push_back(chunk_of(slack_of(buffer, chunk, right[buffer], runs, jumps)));
    buffers_[buffer].slack = std::move(slack);
    // A number that honest rounding tips over a threshold escapes every nudge far more seldom.
    buffers_[buffer].outliers = jumps / 64;
  }
  return runs.size() >= 2;
}

ExpectedOutput Leeway::expected(const Plan& plan, std::size_t buffer,
                                const Snapshot& values) const {
  ExpectedSnapshot expected = buffers_.at(buffer);
  expected.values = values;
  expected.absolute = std::min(expected.absolute, std::numeric_limits<double>::max());
  return {BufferId{buffer}, expected.layout.fields.front().type, plan.buffers[buffer].name,
          std::move(expected)};
}

std::optional<Mismatch> Leeway::excess(const Plan& plan, const std::vector<Snapshot>& right,
                                       const std::vector<Snapshot>& other) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (auto mismatch = snapshot_mismatch(expected(plan, i, right.at(i)), "", other.at(i)))
      return mismatch;
  }
  return std::nullopt;
}

Tolerance Leeway::widest(std::size_t buffer, const Snapshot& values) const {
  const ExpectedSnapshot& leeway = buffers_.at(buffer);
  const Bytes memory = memory_of(values);
  const Bytes slack = leeway.slack.bytes == 0 ? Bytes(memory.size()) : memory_of(leeway.slack);
  Tolerance widest{0, is_floating(leeway.layout.fields.front().type)};
  leeway.layout.for_each(0, memory.size(), [&](std::size_t at, Scalar type) {
    const double value = number_at(type, &memory[at]);
    const double room = number_at(type, &slack[at]) + leeway.absolute;
    if (std::isfinite(value))
      widest.amount =
          std::max(widest.amount, widest.in_ulps ? room / ulp_at(type, value) + leeway.ulps : room);
  });
  constexpr double anything = 0x1p53;
  widest.amount = std::ceil(std::min(widest.amount, anything));
  return widest;
}

}  // namespace clbench::referee
