// The part of Reference that decides whether outputs are allowed, and whose mistake it is if not.

#include <algorithm>
#include <functional>
#include <utility>
#include "harness/judge/reference/reference.hpp"
#include "harness/judge/reference/source_lines.hpp"

namespace clbench::referee {

/// A group cannot be simulated apart from those with which it shares memory.
bool Reference::are_groups_entangled() const {
  return first_.report.facts.has_global_atomics ||
         std::ranges::any_of(first_.report.diagnostics, [](const Diagnostic& one) {
           return one.earlier_text.starts_with("another work-group");
         });
}

/// Returns the groups that write the worst deviations, as many as the budget allows and at least
/// one.
Groups Reference::writers_of(const std::vector<Deviation>& deviations, std::uint64_t budget) const {
  if (are_groups_entangled()) return all_;
  std::map<std::uint64_t, double> worst;
  for (const Deviation& deviation : deviations) {
    if (const auto group = allowed_->writer_of(deviation.buffer, deviation.offset))
      worst[*group] = std::max(worst[*group], severity_of(deviation));
  }
  if (worst.empty()) return all_;  // Any group might write there under some variation.
  std::vector<std::pair<std::uint64_t, double>> ranked(worst.begin(), worst.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  Groups groups;
  std::uint64_t instructions = 0;
  for (const auto& [group, severity] : ranked) {
    instructions += instructions_.at(group);
    if (instructions > budget && !groups.empty()) break;
    groups.insert(group);
  }
  return groups;
}

/// Returns the first undefined value that changes a result when it alone is changed. There is none
/// if junk only gets there by being copied, as a struct's padding is.
const Diagnostic* Reference::cause_of_undefined(const Groups& groups) {
  if (cause_) return *cause_;
  constexpr std::size_t most_lines = 24;
  std::set<unsigned> tried;
  for (const Diagnostic& diagnostic : first_.report.diagnostics) {
    if (!diagnostic.leaves_a_value_open() || diagnostic.line == 0 || tried.size() == most_lines ||
        !tried.insert(diagnostic.line).second)
      continue;
    for (unsigned seed = 0; seed < 3; ++seed) {
      const Simulation other =
          simulate({Variation::Kind::undefined_values, seed, diagnostic.line}, groups);
      if (other.failure ||
          std::ranges::any_of(allowed_->deviations_of(other, groups), [](const Deviation& one) {
            return distance(one.type, one.got, one.expected) > 0;
          }))
        return *(cause_ = &diagnostic);
    }
  }
  return *(cause_ = nullptr);
}

/// Returns why outputs that no variation explains may still be right, or an empty string.
std::string Reference::doubt_about(const std::vector<Snapshot>& outputs, const Groups& groups) {
  if (!trouble_.empty())
    return "Oclgrind could not try every choice that a driver has: " + trouble_;
  if (first_.report.facts.uses_addresses)
    return "the results may depend on the addresses of its memory";
  if (allowed_->is_complete()) return {};
  // A group that was not simulated may have changed what these read.
  const Simulation reading = simulate({}, groups, true);
  for (std::size_t buffer = 0; buffer < outputs.size(); ++buffer) {
    const Snapshot before = contents_of(plan_.buffers[buffer]);
    NumberReader was(before);
    NumberReader is(outputs[buffer]);
    bool is_changed = false;
    for (const SimulatedGroup& group : reading.report.groups) {
      for (const MemoryRange& range : group.reads) {
        if (buffer_of_argument(plan_, range.argument) != buffer || outputs[buffer] == before)
          continue;
        allowed_->layouts()[buffer].for_each(
            range.offset, range.bytes, [&](std::size_t at, Scalar type) {
              at += range.offset;
              is_changed |= at % size_of(type) == 0 && !allowed_->covers(buffer, at) &&
                            was.at(at, type) != is.at(at, type);
            });
      }
    }
    if (is_changed)
      return "a work-group reads memory that another one writes, which is a data race";
  }
  return {};
}

Assessment Reference::assess(const std::vector<Snapshot>& outputs) {
  using Kind = Assessment::Kind;
  const std::vector<Deviation> all = allowed_->deviations(outputs);
  std::vector<Deviation> left = all;
  const auto drop_allowed = [&](std::vector<Deviation>& deviations) {
    std::erase_if(deviations, [&](const Deviation& one) { return allowed_->allows(one); });
    return deviations.empty();
  };
  // Every variation is tried on a few groups. Those that explain them are then tried on the rest.
  constexpr int most_rounds = 4;
  constexpr std::uint64_t few_instructions = 100'000;
  Groups wrong;
  for (int round = 0; wrong.empty() && !drop_allowed(left); ++round) {
    const Groups few = writers_of(left, few_instructions);
    std::vector<Deviation> own = left;
    std::erase_if(own, [&](const Deviation& one) {
      return few != all_ &&
             !few.contains(allowed_->writer_of(one.buffer, one.offset).value_or(UINT64_MAX));
    });
    std::vector<Variation> needed;
    for (const Variation& variation : variations()) {
      // Each variation of rounding needs its opposite.
      if (drop_allowed(own) && needed.size() % 2 == 0) break;
      vary(needed.emplace_back(variation), few);
    }
    if (!drop_allowed(own)) wrong = few;
    for (const Variation& variation : needed) {
      if (wrong.empty() && !drop_allowed(left)) vary(variation, writers_of(left, UINT64_MAX));
    }
    if (wrong.empty() && round == most_rounds) allowed_->leave_open(left, Openness::unspecified);
  }

  std::vector<Deviation> undefined = all;
  std::erase_if(undefined, [&](const Deviation& one) { return !allowed_->is_undefined(one); });
  const Diagnostic* cause =
      undefined.empty() && (wrong.empty() || trouble_.empty())
          ? nullptr
          : cause_of_undefined(undefined.empty() ? wrong : writers_of(undefined, few_instructions));
  // A value that is only unspecified excuses nothing that does not depend on it.
  if (cause != nullptr &&
      (wrong.empty() || !trouble_.empty() || cause->kind == Diagnostic::Kind::undefined_value))
    return {Kind::undefined,
            description_of(*cause, plan_.programs[0]) + ", and the results depend on that"};
  if (wrong.empty()) return {};
  if (std::string pointer = described(Diagnostic::Kind::bad_pointer); !pointer.empty())
    return {Kind::undefined, std::move(pointer)};
  if (std::string doubt = doubt_about(outputs, wrong); !doubt.empty())
    return {Kind::undecided, std::move(doubt)};
  return {Kind::wrong, {}, wrong};
}

std::string Reference::mistake() {
  if (!fault_.empty() || all_.empty()) return fault_;
  for (const auto kind : {Diagnostic::Kind::bad_read, Diagnostic::Kind::bad_pointer}) {
    if (find(kind) != nullptr) return described(kind);
  }
  if (std::ranges::none_of(first_.report.diagnostics, &Diagnostic::leaves_a_value_open)) return {};
  for (unsigned seed = 0; seed < junk_variations && undefined_.empty(); ++seed)
    vary({Variation::Kind::undefined_values, seed}, all_);
  const Diagnostic* cause = undefined_.empty() ? nullptr : cause_of_undefined(undefined_);
  return cause == nullptr
             ? ""
             : description_of(*cause, plan_.programs[0]) + ", and the results depend on that";
}

}  // namespace clbench::referee
