#include "harness/judge/reference/disputes.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>
#include "plans/snapshot_check.hpp"

namespace clbench::referee {
namespace {

/// Returns the largest finite real in the first chunk that has any, which stands for the rest.
double scale_of(const Snapshot& values, const Layout& layout) {
  double largest = 0;
  for (std::size_t chunk = 0; chunk < values.chunks.size() && largest == 0; ++chunk) {
    const Bytes memory = memory_of(values, chunk);
    layout.for_each(chunk * chunk_bytes, memory.size(), [&](std::size_t at, Scalar type) {
      const double size = is_floating(type) ? std::abs(number_at(type, &memory[at])) : 0;
      if (std::isfinite(size)) largest = std::max(largest, size);
    });
  }
  return largest;
}

std::vector<MemoryRange> writes_in(const Plan& plan, const SimulatedGroup& group,
                                   std::size_t buffer) {
  std::vector<MemoryRange> ranges = group.writes;
  std::erase_if(ranges, [&](const MemoryRange& range) {
    return buffer_of_argument(plan, range.argument) != buffer;
  });
  return ranges;
}

/// One axis of the work-groups, as the writes to a buffer move along it.
struct Axis {
  std::int64_t bytes = 0;       ///< from one group's writes to the next one's
  std::int64_t index_step = 0;  ///< from one group's linear index to the next one's
  std::int64_t count = 0;
  std::int64_t place = 0;  ///< of the sample's first group
};

/// Returns the axes with the longest step first, or nothing if the sample lacks a neighbour.
std::optional<std::vector<Axis>> axes_of(const Plan& plan, const SimulationReport& sample,
                                         std::size_t buffer) {
  const SimulatedGroup& first = sample.groups.front();
  const std::vector<MemoryRange> own = writes_in(plan, first, buffer);
  std::vector<Axis> axes;
  std::uint64_t step = 1;
  for (const std::uint64_t count : sample.group_counts) {
    const std::uint64_t index_step = std::exchange(step, step * count);
    if (count == 1) continue;
    const auto neighbour =
        std::ranges::find(sample.groups, first.index + index_step, &SimulatedGroup::index);
    if (neighbour == sample.groups.end()) return std::nullopt;
    const std::vector<MemoryRange> theirs = writes_in(plan, *neighbour, buffer);
    if (own.empty() || theirs.empty()) return std::nullopt;
    axes.push_back({static_cast<std::int64_t>(theirs[0].offset - own[0].offset),
                    static_cast<std::int64_t>(index_step), static_cast<std::int64_t>(count),
                    static_cast<std::int64_t>(first.index / index_step % count)});
  }
  std::ranges::sort(axes, std::greater(), [](const Axis& axis) { return std::abs(axis.bytes); });
  return axes;
}

}  // namespace

Assertion near_to(const Plan& plan, const std::vector<Layout>& layouts,
                  const std::vector<Snapshot>& outputs, bool is_exact) {
  Assertion assertion{std::get<Launch>(plan.steps.back()).kernel};
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    ExpectedSnapshot expected = rounding_on_write(plan.buffers[i]);
    expected.values = outputs[i];
    expected.layout = layouts.at(i);
    const Scalar type = layouts[i].fields.front().type;
    if (!is_exact) {
      // A half_ function may lose 8,192 ulp, and a sum what its largest terms do.
      expected.ulps = type == Scalar::f16 ? 4 : 8192;
      expected.absolute +=
          scale_of(outputs[i], layouts[i]) * (type == Scalar::f64 ? 0x1p-40 : 0x1p-16);
    }
    assertion.outputs.push_back({BufferId{i}, type, plan.buffers[i].name, std::move(expected)});
  }
  return assertion;
}

std::vector<Mismatch> disputes_with(const Assertion& assertion,
                                    const std::vector<Snapshot>& outputs) {
  std::vector<Mismatch> disputes;
  for (const ExpectedOutput& output : assertion.outputs) {
    if (auto mismatch = snapshot_mismatch(output, assertion.kernel,
                                          outputs.at(static_cast<std::size_t>(output.buffer))))
      disputes.push_back(std::move(*mismatch));
  }
  return disputes;
}

std::vector<std::size_t> offsets_of(const Mismatch& dispute) {
  std::vector<std::size_t> offsets;
  offsets.reserve(dispute.first.size());
  for (const BadValue& value : dispute.first) offsets.push_back(value.index * value.got.size());
  return offsets;
}

std::string summary_of(const Mismatch& dispute, const Plan& plan) {
  const Scalar type = scalar_with_c_name(dispute.type).value();
  const BadValue& first = dispute.first.at(0);
  return fmt::format("{} of {} values in '{}'; the {} at index {} is {} or {}", dispute.count,
                     dispute.total, plan.buffers.at(dispute.buffer).name, dispute.type, first.index,
                     number_text(type, first.expected.data()), number_text(type, first.got.data()));
}

bool writes_regularly(const Plan& plan, const SimulationReport& sample) {
  for (std::size_t buffer = 0; buffer < plan.buffers.size(); ++buffer) {
    const std::vector<MemoryRange> own = writes_in(plan, sample.groups.front(), buffer);
    const auto axes = axes_of(plan, sample, buffer);
    for (const Axis& axis : axes.value_or(std::vector<Axis>{})) {
      const auto neighbour = std::ranges::find(
          sample.groups, sample.groups.front().index + static_cast<std::uint64_t>(axis.index_step),
          &SimulatedGroup::index);
      const bool is_shifted =
          std::ranges::equal(own, writes_in(plan, *neighbour, buffer),
                             [&](const MemoryRange& a, const MemoryRange& b) {
                               return a.bytes == b.bytes &&
                                      static_cast<std::int64_t>(b.offset - a.offset) == axis.bytes;
                             });
      // Groups that went on in this way would wrap around, and so write over each other.
      const bool wraps = std::abs(axis.bytes) * (axis.count / 2) >
                         static_cast<std::int64_t>(plan.buffers[buffer].bytes);
      if (!is_shifted || axis.bytes == 0 || wraps) return false;
    }
  }
  return true;
}

Plan with_sampled_groups_only(Plan plan, const SimulationReport& sample) {
  auto& launch = std::get<Launch>(plan.steps.back());
  std::uint64_t groups = sample.groups.size();
  for (std::size_t axis = 0; axis < launch.global.size(); ++axis) {
    const std::size_t local = launch.local.empty()
                                  ? launch.global[axis] / sample.group_counts.at(axis)
                                  : launch.local[axis];
    const std::size_t items = launch.global[axis] / sample.group_counts.at(axis) *
                              std::min(groups, sample.group_counts.at(axis));
    launch.global[axis] = std::min(launch.global[axis], (items + local - 1) / local * local);
    groups = std::max<std::uint64_t>(1, groups / sample.group_counts.at(axis));
  }
  return plan;
}

Groups likely_writers(const Plan& plan, const SimulationReport& sample, std::size_t buffer,
                      std::size_t offset) {
  const auto axes = axes_of(plan, sample, buffer);
  if (!axes) return {};
  constexpr std::size_t most = 4;
  Groups writers;
  for (const MemoryRange& range : writes_in(plan, sample.groups.front(), buffer)) {
    // Count from the group with the lowest addresses, so that every quotient is rounded down.
    auto rest = static_cast<std::int64_t>(offset - range.offset);
    for (const Axis& axis : *axes)
      rest += std::abs(axis.bytes) * (axis.bytes < 0 ? axis.count - 1 - axis.place : axis.place);
    std::int64_t index = 0;
    for (const Axis& axis : *axes) {
      const std::int64_t steps =
          axis.bytes == 0
              ? 0
              : std::clamp<std::int64_t>(rest / std::abs(axis.bytes), 0, axis.count - 1);
      rest -= steps * std::abs(axis.bytes);
      index += axis.index_step * (axis.bytes < 0 ? axis.count - 1 - steps : steps);
    }
    if (rest >= 0 && rest < static_cast<std::int64_t>(range.bytes) && writers.size() < most)
      writers.insert(static_cast<std::uint64_t>(index));
  }
  return writers;
}

}  // namespace clbench::referee
