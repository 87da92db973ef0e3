#include "harness/judge/reference/allowed_outputs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clbench::referee {
namespace {

constexpr double any_distance = std::numeric_limits<double>::infinity();

/// A tolerance is this many times the furthest that a number has moved.
constexpr double margin = 4;

/// Rounds up to three bits, which every type can hold and which compress well.
double rounded_up(double tolerance) {
  int exponent = 0;
  const double fraction = std::frexp(tolerance, &exponent);
  return std::ldexp(std::ceil(8 * fraction), exponent - 3);
}

}  // namespace

double severity_of(const Deviation& deviation) {
  const double apart = distance(deviation.type, deviation.got, deviation.expected);
  const double share = apart / (apart + std::abs(value_of(deviation.type, deviation.expected)));
  return std::isfinite(share) ? share : 1;
}

AllowedOutputs::AllowedOutputs(const Plan& plan, const Simulation& simulation)
    : plan_(plan),
      values_(simulation.buffers),
      layouts_(layouts_of(plan, simulation)),
      numbers_(plan.buffers.size()),
      is_complete_(plan.steps.empty() ||
                   simulation.report.groups.size() == simulation.report.group_total()) {
  for (const Buffer& buffer : plan.buffers) rounding_.push_back(rounding_on_write(buffer));
  add_numbers(simulation.report, nullptr);
}

void AllowedOutputs::add_numbers(const SimulationReport& report, const Groups* as_groups) {
  std::vector<std::vector<Number>> added(numbers_.size());
  const auto add = [&](const MemoryRange& range, std::uint64_t group, bool is_atomic) {
    const std::size_t buffer = buffer_of_argument(plan_, range.argument);
    // A number that is written in part counts only if no group that did not run can write the rest.
    const std::size_t reach = is_complete_ ? sizeof(Bits) - 1 : 0;
    const std::size_t start = range.offset - std::min(range.offset, reach);
    const std::size_t end = range.offset + range.bytes;
    layouts_[buffer].for_each(
        start, std::min(end + reach, values_[buffer].bytes) - start,
        [&](std::size_t at, Scalar type) {
          const std::size_t first = start + at;
          const std::size_t last = first + size_of(type) - 1;
          if (last < range.offset || first >= end || first / chunk_bytes != last / chunk_bytes ||
              find(buffer, first) != nullptr)
            return;
          added[buffer].push_back(
              {.offset = first,
               .group = group,
               .type = type,
               .openness = is_atomic && !is_complete_ ? Openness::unspecified : Openness::none,
               .is_atomic = is_atomic});
        });
  };
  for (const SimulatedGroup& group : report.groups) {
    const std::uint64_t index = as_groups == nullptr || as_groups->contains(group.index)
                                    ? group.index
                                    : *as_groups->begin();
    for (const MemoryRange& range : group.atomics) add(range, index, true);
    for (const MemoryRange& range : group.writes) add(range, index, false);
  }
  for (std::size_t buffer = 0; buffer < added.size(); ++buffer) {
    std::vector<Number>& fresh = added[buffer];
    std::ranges::stable_sort(fresh, {}, &Number::offset);
    fresh.erase(std::unique(fresh.begin(), fresh.end(),
                            [](const Number& a, const Number& b) { return a.offset == b.offset; }),
                fresh.end());
    NumberReader reader(values_[buffer]);
    for (Number& number : fresh) number.value = reader.at(number.offset, number.type);
    std::vector<Number>& all = numbers_[buffer];
    const auto middle = all.insert(all.end(), fresh.begin(), fresh.end());
    std::inplace_merge(all.begin(), middle, all.end(),
                       [](const Number& a, const Number& b) { return a.offset < b.offset; });
  }
}

const AllowedOutputs::Number* AllowedOutputs::find(std::size_t buffer, std::size_t offset) const {
  const std::vector<Number>& all = numbers_.at(buffer);
  const Number* end = all.data() + all.size();
  const Number* found =
      std::partition_point(all.data(), end, [&](const Number& one) { return one.offset < offset; });
  return found != end && found->offset == offset ? found : nullptr;
}

AllowedOutputs::Number* AllowedOutputs::find(const Deviation& deviation) {
  return const_cast<Number*>(find(deviation.buffer, deviation.offset));
}

std::vector<Deviation> AllowedOutputs::deviations(const std::vector<Snapshot>& outputs,
                                                  const Groups* groups) const {
  std::vector<Deviation> found;
  for (std::size_t buffer = 0; buffer < values_.size(); ++buffer) {
    if (outputs.at(buffer) == values_[buffer]) continue;
    if (is_complete_ && groups == nullptr) {
      for_each_unequal(layouts_[buffer], outputs[buffer], values_[buffer],
                       [&](std::size_t offset, Scalar type, Bits got, Bits expected) {
                         found.push_back({buffer, offset, type, got, expected});
                       });
      continue;
    }
    NumberReader reader(outputs[buffer]);
    for (const Number& number : numbers_[buffer]) {
      if (groups != nullptr && !groups->contains(number.group)) continue;
      if (const Bits got = reader.at(number.offset, number.type); got != number.value)
        found.push_back({buffer, number.offset, number.type, got, number.value});
    }
  }
  return found;
}

std::vector<Deviation> AllowedOutputs::deviations_of(const Simulation& other,
                                                     const Groups& groups) {
  if (is_complete_) add_numbers(other.report, &groups);
  return deviations(other.buffers, &groups);
}

void AllowedOutputs::widen(const std::vector<Deviation>& deviations) {
  for (const Deviation& deviation : deviations) {
    if (Number* number = find(deviation))
      number->spread =
          std::max(number->spread, distance(deviation.type, deviation.got, deviation.expected));
  }
}

void AllowedOutputs::leave_open(const std::vector<Deviation>& deviations, Openness why) {
  for (const Deviation& deviation : deviations) {
    Number* number = find(deviation);
    if (number != nullptr && number->openness == Openness::none) number->openness = why;
  }
}

void AllowedOutputs::leave_buffer_open(std::size_t buffer, bool atomics_too) {
  for (Number& number : numbers_.at(buffer)) {
    if (atomics_too || !number.is_atomic) number.openness = Openness::unspecified;
  }
}

double AllowedOutputs::tolerance_of(const Number& number) {
  if (number.spread == 0) return 0;
  const int bits = 8 * static_cast<int>(size_of(number.type));
  if (is_floating(number.type)) {
    const double largest = bits == 16 ? 0x1p12 : bits == 32 ? 0x1p120 : 0x1p1000;
    return number.spread < largest ? rounded_up(margin * number.spread) : any_distance;
  }
  // An integer that moves by one has only crossed a threshold.
  if (number.spread >= std::ldexp(1, bits - 4)) return any_distance;
  return std::floor(rounded_up(margin * (number.spread - 1) + 1));
}

bool AllowedOutputs::is_within(const Deviation& deviation, double tolerance) const {
  const ExpectedSnapshot& rounding = rounding_[deviation.buffer];
  const double expected = rounding.ulps > 0 ? value_of(deviation.type, deviation.expected) : NAN;
  if (std::isfinite(expected)) tolerance += rounding.ulps * ulp_at(deviation.type, expected);
  return distance(deviation.type, deviation.got, deviation.expected) <=
         tolerance + rounding.absolute;
}

bool AllowedOutputs::allows(const Deviation& deviation) const {
  const Number* number = find(deviation.buffer, deviation.offset);
  if (number == nullptr) return is_within(deviation, 0);
  return number->openness != Openness::none || is_within(deviation, tolerance_of(*number));
}

bool AllowedOutputs::is_undefined(const Deviation& deviation) const {
  const Number* number = find(deviation.buffer, deviation.offset);
  return number != nullptr && number->openness == Openness::undefined &&
         !is_within(deviation, tolerance_of(*number));
}

std::optional<std::uint64_t> AllowedOutputs::writer_of(std::size_t buffer,
                                                       std::size_t offset) const {
  const Number* number = find(buffer, offset);
  return number == nullptr ? std::nullopt : std::optional(number->group);
}

bool AllowedOutputs::covers(std::size_t buffer, std::size_t offset) const {
  const Number* number = find(buffer, offset);
  return is_complete_ || (number != nullptr && !number->is_atomic);
}

AllowedOutputs::Coverage AllowedOutputs::coverage() const {
  double written = 0;
  double loose = 0;
  double checked = 0;
  double all_rounding = 0;
  bool writes_padding = false;
  for (std::size_t buffer = 0; buffer < numbers_.size(); ++buffer) {
    const std::vector<Number>& numbers = numbers_[buffer];
    const bool holds_structs = layouts_[buffer].fields.size() > 1;
    double largest = 0;
    for (const Number& number : numbers) {
      const double size = number.spread > 0 ? std::abs(value_of(number.type, number.value)) : 0;
      if (std::isfinite(size)) largest = std::max(largest, size);
    }
    for (const Number& number : numbers) {
      // Where a whole buffer cancels to nothing, what is left of the rounding is still a close
      // check.
      const double close = std::max(largest / 10, is_floating(number.type) ? 1e-3 : 1);
      // Clang gives a struct with a vector in it some of its padding as a member of bytes.
      if (holds_structs && size_of(number.type) == 1 && number.openness == Openness::undefined) {
        writes_padding = true;
        continue;
      }
      ++written;
      if (number.openness != Openness::none || tolerance_of(number) == any_distance) continue;
      // A tolerance above the buffer's largest value would let a driver pass that wrote only zeros.
      if (tolerance_of(number) > 10 * close) {
        ++all_rounding;
        continue;
      }
      ++checked;
      if (tolerance_of(number) > close) ++loose;
    }
  }
  if (written == 0) return {is_complete_ && !writes_padding ? 1.0 : 0.0};
  return {checked / written, loose / written, all_rounding / written};
}

Snapshot AllowedOutputs::slack_of(std::size_t buffer, const Groups* groups) const {
  constexpr std::uint8_t anything = 0xff;
  Snapshot slack{values_[buffer].bytes};
  auto number = numbers_[buffer].begin();
  std::optional<Chunk> untouched;
  for (std::size_t start = 0; start < slack.bytes; start += chunk_bytes) {
    const std::size_t bytes = std::min(chunk_bytes, slack.bytes - start);
    const auto is_here = [&] {
      return number != numbers_[buffer].end() && number->offset < start + bytes;
    };
    const bool is_untouched = !is_here() && bytes == chunk_bytes;
    if (is_untouched && untouched) {
      slack.chunks.push_back(*untouched);
      continue;
    }
    Bytes memory(bytes, is_complete_ ? 0 : anything);
    for (; is_here(); ++number) {
      const double tolerance = tolerance_of(*number);
      std::uint8_t* place = &memory[number->offset - start];
      const bool is_open = number->openness != Openness::none || tolerance == any_distance ||
                           (groups != nullptr && !groups->contains(number->group));
      std::fill_n(place, size_of(number->type), is_open ? anything : 0);
      if (!is_open && tolerance > 0) std::ranges::copy(bytes_as(number->type, tolerance), place);
    }
    slack.chunks.push_back(chunk_of(memory));
    if (is_untouched) untouched = slack.chunks.back();
  }
  return slack;
}

Assertion AllowedOutputs::assertion(const Groups* groups) const {
  Assertion assertion{std::get<Launch>(plan_.steps.back()).kernel};
  for (std::size_t i = 0; i < values_.size(); ++i) {
    // A large buffer that the launch only reads is not worth fetching after every pass.
    if (numbers_[i].empty() && (!is_complete_ || values_[i].bytes > 16 << 20)) continue;
    ExpectedSnapshot expected = rounding_[i];
    expected.values = values_[i];
    expected.layout = layouts_[i];
    if (!numbers_[i].empty()) expected.slack = slack_of(i, groups);
    assertion.outputs.push_back(
        {BufferId{i}, layouts_[i].fields.front().type, plan_.buffers[i].name, std::move(expected)});
  }
  return assertion;
}

std::optional<Tolerance> AllowedOutputs::widest_tolerance(std::size_t buffer) const {
  Tolerance widest{0, is_floating(layouts_.at(buffer).fields.front().type)};
  for (const Number& number : numbers_[buffer]) {
    const double tolerance = tolerance_of(number) + rounding_[buffer].absolute;
    if (number.openness != Openness::none || tolerance == any_distance) return std::nullopt;
    const double value = value_of(number.type, number.value);
    if (!std::isfinite(value) || is_floating(number.type) != widest.in_ulps) continue;
    widest.amount =
        std::max(widest.amount,
                 widest.in_ulps ? tolerance / ulp_at(number.type, value) + rounding_[buffer].ulps
                                : tolerance);
  }
  widest.amount = std::ceil(std::min(widest.amount, 0x1p53));
  return widest;
}

}  // namespace clbench::referee
