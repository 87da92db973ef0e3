#include "harness/judge/reference/reference.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <utility>
#include "harness/judge/reference/source_edits.hpp"
#include "harness/judge/reference/source_lines.hpp"
#include "plans/build_options.hpp"

namespace clbench::referee {
namespace {

using VariationKind = Variation::Kind;

/// There is one pair that errs to one side, six random pairs, and one pair for thresholds.
constexpr unsigned rounding_variations = Variation::first_threshold_seed + 2;

FloatingPointRules rules_for(Program program, const std::vector<PoolDevice>& devices) {
  std::string options = program.options;
  for (const Program* unit : sources_of(program)) options += ' ' + unit->options;
  const auto has = [&](const char* name) { return has_option(options, name); };
  const auto any_device = [&](auto lacks) {
    return std::ranges::any_of(devices, lacks, &PoolDevice::facts);
  };
  const bool fast = has("-cl-fast-relaxed-math");
  const bool relaxed = fast || has("-cl-unsafe-math-optimizations");
  const bool flushes = relaxed || has("-cl-denorms-are-zero");
  return {.relaxed = relaxed,
          .finite_only = fast || has("-cl-finite-math-only"),
          .no_signed_zeros = relaxed || has("-cl-no-signed-zeros"),
          .flushes_floats = flushes || any_device([](const DeviceFacts& facts) {
                              return !facts.denormal_floats;
                            }),
          .flushes_doubles = flushes,
          .exact_division = has("-cl-fp32-correctly-rounded-divide-sqrt"),
          .single_literals =
              any_device([](const DeviceFacts& facts) { return !facts.has("cl_khr_fp64"); })};
}

/// The fourth lane of as_float4(float3) may be anything. Oclgrind drops that lane from a store that
/// takes such a value straight, and the plugin would never see it. So these macros put a double
/// complement between the two.
std::string reinterpretations_of_four_lanes() {
  constexpr std::array<std::pair<const char*, const char*>, 11> types{{{"char", "char"},
                                                                       {"uchar", "char"},
                                                                       {"short", "short"},
                                                                       {"ushort", "short"},
                                                                       {"half", "short"},
                                                                       {"int", "int"},
                                                                       {"uint", "int"},
                                                                       {"float", "int"},
                                                                       {"long", "long"},
                                                                       {"ulong", "long"},
                                                                       {"double", "long"}}};
  std::string directives;
  for (const auto& [type, bits] : types) {
    directives += fmt::format(
        "#undef as_{0}4\n"
        "#define as_{0}4(x) __builtin_astype(~~__builtin_astype((x), {1}4), {0}4)\n",
        type, bits);
  }
  return directives;
}

}  // namespace

ReferenceOptions sampling_options(const DevicePool& pool) {
  // Oclgrind runs about three million instructions a second. Counting them in place of the time
  // gives the same sample on a busy machine.
  const double seconds = pool.simulation_time().count();
  return {.budget = static_cast<std::uint64_t>(4e5 * seconds),
          .limit = static_cast<std::uint64_t>(4e6 * seconds)};
}

Reference::Reference(DevicePool& pool, Plan plan, ReferenceOptions options)
    : pool_(pool),
      plan_(std::move(plan)),
      simulated_(plan_),
      options_(std::move(options)),
      rules_(rules_for(plan_.programs.at(0), pool.all())) {
  simulate_first();
  // Workers launch a timed plan on a program that has run before, which its variables would show.
  if (plan_.timed && first_.report.facts.has_program_variables) {
    plan_.timed = simulated_.timed = false;
    simulate_first();
  }
  if (first_.failure) return;
  allowed_.emplace(plan_, first_);
  for (const SimulatedGroup& group : first_.report.groups) {
    instructions_[group.index] = group.instructions;
    all_.insert(group.index);
  }
  fault_ = described(Diagnostic::Kind::fault);
  if (fault_.empty() && !all_.empty()) vary_choices();
}

Simulation Reference::simulate(const Variation& variation, const Groups& groups, bool lists_reads) {
  // A variation that takes far longer than the first simulation has been sent into an endless loop.
  std::uint64_t limit = groups.empty() ? options_.limit : 1'000'000;
  for (const std::uint64_t group : groups) limit += 8 * instructions_.at(group);
  SimulationRequest request{
      .variation = variation,
      .rules = rules_,
      .groups = options_.groups,
      .budget = options_.budget,
      .limit = limit,
      .group_size_is_open =
          !plan_.steps.empty() && std::get<Launch>(plan_.steps.back()).local.empty(),
      .splits_groups = options_.splits_groups,
      .lists_reads = lists_reads};
  if (!groups.empty()) request.groups.assign(groups.begin(), groups.end());
  Simulation simulation = pool_.simulate(simulated_, request);
  const std::string& stop = simulation.report.stop_reason;
  if (!simulation.failure && !stop.empty())
    simulation.failure =
        Failure{.status = Status::skip, .activity = {Phase::launch}, .detail = stop};
  return simulation;
}

void Reference::simulate_first() {
  Program whole = plan_.programs[0];
  if (std::ranges::any_of(sources_of(whole), [](const Program* unit) {
        return unit->is_spirv || unit->source.empty();
      })) {
    first_.failure =
        Failure{.status = Status::skip, .detail = "the program was not made from source"};
    return;
  }
  // Oclgrind drops the option that would define this macro.
  const std::string prelude =
      (rules_.relaxed && rules_.finite_only ? "#define __FAST_RELAXED_MATH__ 1\n" : "") +
      (may_mention(whole, {"as_"}) ? reinterpretations_of_four_lanes() : "") + options_.prelude;
  Program source = with_literals_as_built(plan_.programs[0]);
  const auto attempt = [&](const Program& program, const std::string& directives) {
    simulated_.programs[0] = with_prelude(program, directives);
    Simulation simulation = simulate({}, {});
    if (simulation.report.stop_reason != too_long_text || simulation.report.facts.needs_groups ||
        !simulation.report.groups.empty() || options_.budget == UINT64_MAX ||
        std::exchange(options_.splits_groups, true))
      return simulation;
    return simulate({}, {});
  };
  first_ = attempt(source, prelude);
  const int version = requested_c_version(sources_of(source).front()->options);
  if (!first_.failure || version < 20 || first_.failure->status == Status::build_error) return;
  // Oclgrind has no generic address space, which few kernels need.
  add_options(source, "-cl-std=CL1.2");
  Simulation older = attempt(
      source, fmt::format("#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ {}0\n{}",
                          version, prelude));
  if (!older.failure) first_ = std::move(older);
}

/// A driver's own choices may change from run to run, so they are varied before any is asked.
void Reference::vary_choices() {
  const KernelFacts& facts = first_.report.facts;
  const Diagnostic* race = find(Diagnostic::Kind::race);
  if (facts.has_exchanges && facts.is_inexact) {
    for (unsigned seed = 0; seed < 4; ++seed) vary({VariationKind::rounding, seed}, all_);
  }
  bool race_matters = race != nullptr && vary({VariationKind::stale_reads}, all_);
  for (unsigned seed = 0; seed < 2 && (race != nullptr || facts.has_ordered_atomics); ++seed)
    race_matters |=
        vary({VariationKind::order, seed}, all_) && race != nullptr && !facts.has_ordered_atomics;
  if (race_matters)
    fault_ = described(Diagnostic::Kind::race) + "; the results change with their order";
  for (unsigned seed = 0; seed < 2 && facts.depends_on_group; ++seed)
    vary({VariationKind::group_size, seed}, all_);
  if (!allowed_->is_complete() && facts.has_global_atomics) {
    dependence_ = "atomics across more work-groups than Oclgrind can run in time";
    for (std::size_t buffer = 0; buffer < plan_.buffers.size() && facts.has_ordered_atomics;
         ++buffer)
      allowed_->leave_buffer_open(buffer, true);
  }
}

std::vector<Deviation> Reference::beyond_rounding(std::vector<Deviation> deviations,
                                                  const Groups& groups) {
  for (unsigned seed = 0;; ++seed) {
    std::erase_if(deviations, [&](const Deviation& one) { return allowed_->allows(one); });
    if (deviations.empty() || seed == rounding_variations || !first_.report.facts.is_inexact)
      return deviations;
    // What is grossly off after two pairs will not be explained by more.
    if (seed == 4 && std::ranges::count_if(deviations, [](const Deviation& one) {
                       return severity_of(one) > 0.01;
                     }) > 16)
      return deviations;
    vary({VariationKind::rounding, seed}, groups);
  }
}

bool Reference::vary(const Variation& variation, const Groups& wanted) {
  const VariationKind kind = variation.kind;
  Groups& done = varied_[{kind, variation.seed}];
  Groups groups;
  for (const std::uint64_t group : wanted) {
    if (!(kind == VariationKind::rounding && exact_.contains(group)) && done.insert(group).second)
      groups.insert(group);
  }
  if (groups.empty()) return false;
  const Simulation other = simulate(variation, groups);
  if (other.failure) {
    // Junk that sends a kernel into an endless loop plainly matters.
    if (kind == VariationKind::undefined_values) undefined_.insert(groups.begin(), groups.end());
    trouble_ = other.failure->detail;
    return false;
  }
  std::vector<Deviation> deviations = allowed_->deviations_of(other, groups);
  if (kind == VariationKind::rounding) {
    // An odd seed changes all that an even one does, and also flushes denormals.
    if (variation.seed % 2 == 1 && other.report.perturbed == 0)
      exact_.insert(groups.begin(), groups.end());
    allowed_->widen(deviations);
    return false;
  }
  if (kind == VariationKind::undefined_values) {
    std::erase_if(deviations, [](const Deviation& one) {
      return distance(one.type, one.got, one.expected) == 0;
    });
    for (const Deviation& one : deviations)
      undefined_.insert(allowed_->writer_of(one.buffer, one.offset).value());
    allowed_->leave_open(deviations, Openness::undefined);
    return !deviations.empty();
  }
  deviations = beyond_rounding(std::move(deviations), groups);
  if (deviations.empty()) return false;
  // A few orders or sizes leave some numbers unchanged by chance, so the whole buffer is open.
  allowed_->leave_open(deviations, Openness::unspecified);
  std::set<std::size_t> buffers;
  for (const Deviation& one : deviations) buffers.insert(one.buffer);
  for (const std::size_t buffer : buffers)
    allowed_->leave_buffer_open(
        buffer, kind == VariationKind::group_size || first_.report.facts.has_exchanges);
  dependence_ = kind == VariationKind::group_size
                    ? "the size of a work-group, which the launch leaves to the driver"
                    : "the order in which work-items run";
  return true;
}

/// Returns the variations in the order in which they are likeliest to explain a difference.
std::vector<Variation> Reference::variations() const {
  const bool has_undefined =
      std::ranges::any_of(first_.report.diagnostics, &Diagnostic::leaves_a_value_open);
  std::vector<Variation> all;
  const auto add = [&](VariationKind kind, unsigned first, unsigned end) {
    for (unsigned seed = first; seed < end; ++seed) all.push_back({kind, seed});
  };
  add(VariationKind::rounding, 0, 4);
  add(VariationKind::undefined_values, 0, has_undefined ? junk_variations : 2);
  add(VariationKind::rounding, 4, rounding_variations);
  add(VariationKind::order, 0, first_.report.facts.has_ordered_atomics ? 6 : 2);
  if (first_.report.facts.depends_on_group) add(VariationKind::group_size, 2, 3);
  return all;
}

std::string Reference::flaw_beyond(const std::set<std::string>& tolerated) const {
  if (!fault_.empty()) return fault_;
  for (const Diagnostic& diagnostic : first_.report.diagnostics) {
    if (diagnostic.kind == Diagnostic::Kind::unfenced_race ||
        (diagnostic.text != unset_read_text && !tolerated.contains(diagnostic.text)))
      return description_of(diagnostic, plan_.programs[0]);
  }
  return {};
}

Groups Reference::measure(std::uint64_t instructions) {
  Groups groups = are_groups_entangled() ? all_ : Groups{};
  std::uint64_t sum = 0;
  for (const SimulatedGroup& group : first_.report.groups) {
    if (sum < instructions) groups.insert(group.index);
    sum += group.instructions;
  }
  for (const Variation& variation : variations()) vary(variation, groups);
  return groups;
}

const Diagnostic* Reference::find(Diagnostic::Kind kind) const {
  const auto found = std::ranges::find(first_.report.diagnostics, kind, &Diagnostic::kind);
  return found == first_.report.diagnostics.end() ? nullptr : &*found;
}

std::string Reference::described(Diagnostic::Kind kind) const {
  const Diagnostic* found = find(kind);
  return found == nullptr ? "" : description_of(*found, plan_.programs[0]);
}

std::string Reference::why_unchecked() const {
  const AllowedOutputs::Coverage coverage = allowed_->coverage();
  const double share = coverage.checked;
  if (share >= 0.5) return {};
  const std::string which =
      share == 0 ? "its values" : fmt::format("{:.0f}% of its values", 100 * (1 - share));
  if (coverage.all_rounding > (1 - share) / 2)
    return which + " are not checked, as rounding may change them by more than their size";
  if (!dependence_.empty())
    return fmt::format("{} are not checked, as they depend on {}", which, dependence_);
  if (!writes())
    return "its values are not checked, as none of the work-groups that Oclgrind ran writes any";
  return which + " are not checked, as the specification leaves them open";
}

bool Reference::writes() const {
  return std::ranges::any_of(first_.report.groups, [](const SimulatedGroup& group) {
    return !group.writes.empty() || !group.atomics.empty();
  });
}

bool Reference::is_exact() const {
  const KernelFacts& facts = first_.report.facts;
  return !facts.is_inexact && !facts.has_ordered_atomics && !facts.depends_on_group &&
         !facts.uses_addresses && first_.report.diagnostics.empty();
}

}  // namespace clbench::referee
