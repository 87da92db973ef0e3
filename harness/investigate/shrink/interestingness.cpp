#include "harness/investigate/shrink/interestingness.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include "harness/investigate/shrink/listed_test.hpp"
#include "harness/judge/reference/macros.hpp"
#include "harness/judge/reference/source_edits.hpp"
#include "harness/judge/reference/source_lines.hpp"
#include "harness/judge/reference/strict_compiler.hpp"
#include "plans/assertions.hpp"
#include "support/error.hpp"

namespace clbench::shrink {
namespace {

using referee::Reference;

Assessment unchecked_or_invalid(const Failure& failure) {
  const bool is_invalid = failure.status == Status::build_error;
  return {is_invalid ? failure.detail : "Oclgrind cannot check it: " + failure.detail, is_invalid};
}

unsigned clarity_of(const Reference& reference, const Plan& test, const Observation& wrong) {
  std::vector<referee::Deviation> deviations = reference.allowed().deviations(wrong.buffers);
  std::erase_if(deviations,
                [&](const referee::Deviation& one) { return reference.allowed().allows(one); });
  const auto is_ordinary = [](const referee::Deviation& one) {
    return is_plainly_wrong(one) &&
           (!is_floating(one.type) || std::abs(referee::value_of(one.type, one.expected)) > 1e-12);
  };
  return (wrong_result(test.oracle.assertions, wrong.buffers) ? fails_as_test : 0U) |
         (!deviations.empty() && is_plainly_wrong(deviations.front()) ? first_is_plain : 0U) |
         (std::ranges::any_of(deviations, is_ordinary) ? has_ordinary_value : 0U);
}

}  // namespace

Interestingness::Interestingness(jobs::RunContext& context,
                                 const std::vector<drivers::Driver>& drivers,
                                 const reproduce::Bug& bug, const DeviceKey& device,
                                 const Method& method)
    : bug_(bug), method_(method), pool_(context, drivers, {device}, method.limits, Seconds(60)) {
  for (const PoolDevice& candidate : pool_.all()) {
    if (candidate.name == device.driver && candidate.index == device.index) faulty_ = &candidate;
  }
  if (!pool_.simulator_problem().empty()) throw InputError(pool_.simulator_problem());
  if (faulty_ == nullptr)
    throw InputError(fmt::format(
        "the failure is of {}'s device {}, which is not here; `bench devices` lists those that are",
        device.driver, device.index));
}

void Interestingness::use(const Method& method) {
  method_ = method;
  pool_.set_limits(method.limits);
}

referee::ReferenceOptions Interestingness::reference_options() const {
  return {.prelude = method_.prelude, .limit = method_.instruction_limit};
}

std::optional<std::vector<Snapshot>> Interestingness::outputs_of(const Plan& plan) {
  Simulation simulation = pool_.simulate(plan, {.limit = method_.instruction_limit});
  if (!simulation.failure && simulation.report.stop_reason.empty())
    return std::move(simulation.buffers);
  Observation observation = pool_.run(*faulty_, plan);
  return observation.failure ? std::nullopt : std::optional(std::move(observation.buffers));
}

Observation Interestingness::on_faulty(const Plan& plan) {
  if (method_.fresh) pool_.stop_worker(*faulty_);
  Observation observation = pool_.run(*faulty_, plan);
  if (method_.fresh && !observation.failure) observation.failure = pool_.stop_worker(*faulty_);
  return observation;
}

bool Interestingness::shows_bug(const Observation& observation, Reference& reference) const {
  if (reproduce::is_of_values(bug_.failure))
    return !observation.failure &&
           reference.assess(observation.buffers).kind == referee::Assessment::Kind::wrong;
  return observation.failure && reproduce::is_same_bug(bug_, *observation.failure);
}

/// Sets `shown` to the last run that showed the bug, or else to the last run.
reproduce::Reproduction Interestingness::repeat_on_faulty(jobs::Repetition repetition,
                                                          Reference& reference,
                                                          Observation& shown) {
  using reproduce::Answer;
  bool was_shown = false;
  return reproduce::repeat(repetition, [&]() -> reproduce::Attempt {
    Observation observation = on_faulty(reference.plan());
    const bool shows = shows_bug(observation, reference);
    reproduce::Attempt attempt{shows                 ? Answer::yes
                               : observation.failure ? Answer::unknown
                                                     : Answer::no,
                               observation.failure};
    if (shows || !was_shown) shown = std::move(observation);
    was_shown |= shows;
    return attempt;
  });
}

std::string Interestingness::absence_of_bug(const Observation& observation,
                                            Reference& reference) const {
  if (observation.failure) return "it now fails otherwise: " + observation.failure->detail;
  if (!reference.dependence().empty())
    return "its outputs depend on " + reference.dependence() + ", so they cannot be compared";
  if (reproduce::is_of_values(bug_.failure)) {
    if (std::string reason = reference.assess(observation.buffers).reason; !reason.empty())
      return reason;
  }
  return fmt::format("{} agrees with Oclgrind, as far as the specification asks", faulty_->name);
}

std::string Interestingness::objection_of(const PoolDevice& control, Reference& reference) {
  const Observation observation = pool_.run(control, reference.plan());
  if (observation.failure)
    return fmt::format("it fails on {} too: {}", control.name, observation.failure->detail);
  return reference.assess(observation.buffers).kind == referee::Assessment::Kind::allowed
             ? ""
             : control.name + " differs from Oclgrind too";
}

Assessment Interestingness::judge(const Plan& plan, bool wants_test) {
  Reference reference(pool_, plan, reference_options());
  if (reference.failure()) return unchecked_or_invalid(*reference.failure());
  if (std::string flaw = reference.flaw_beyond(method_.tolerated); !flaw.empty())
    return {std::move(flaw), true};
  const bool of_values = reproduce::is_of_values(bug_.failure);
  if (of_values &&
      std::ranges::equal(plan.buffers, reference.simulation().buffers, {}, referee::contents_of))
    return {"it writes nothing"};

  Observation wrong;
  if (repeat_on_faulty(method_.repetition, reference, wrong).answer != reproduce::Answer::yes)
    return {absence_of_bug(wrong, reference)};
  if (std::string mistake = reference.mistake(); !mistake.empty())
    return {std::move(mistake), true};
  const auto control = std::ranges::find(pool_.all(), method_.control, &PoolDevice::name);
  Assessment assessment{control == pool_.all().end() ? "" : objection_of(*control, reference)};
  if (!assessment.objection.empty() || !(wants_test || of_values)) return assessment;
  if (wants_test) reference.measure(UINT64_MAX);
  assessment.test = listed_test(reference, wrong);
  if (of_values) assessment.clarity = clarity_of(reference, assessment.test, wrong);
  return assessment;
}

Plan Interestingness::repaired(Plan plan) {
  Program& program = plan.programs.at(0);
  // A cast would mend the very thing that a driver has refused.
  if (bug_.failure.status == Status::build_error) return plan;
  const std::string macros = referee::macros_as_on(pool_, *faulty_, program);
  program.source = referee::with_pointer_casts(
      program.source,
      referee::build_strictly(pool_, program, macros + referee::constraint_directives()));
  referee::ReferenceOptions options = referee::sampling_options(pool_);
  options.prelude = macros;

  const Reference sample(pool_, plan, options);
  if (!sample.described(Diagnostic::Kind::unfenced_race).empty())
    program = referee::with_full_fences(program).value_or(program);
  return plan;
}

/// Chooses warnings that are as strict as the first kernel allows. What C99 forbids is never
/// allowed.
Assessment Interestingness::choose_prelude(const Program& program) {
  const auto refused = [&](const referee::Violation& violation) {
    return Assessment{fmt::format("{} is not valid OpenCL C: {}",
                                  referee::quoted_line(program, violation.line), violation.message),
                      true};
  };
  const std::string required =
      referee::macros_as_on(pool_, *faulty_, program) + referee::constraint_directives();
  method_.prelude = required;
  for (const std::string& directive : referee::warning_directives()) method_.prelude += directive;
  const std::vector<referee::Violation> violations =
      referee::build_strictly(pool_, program, method_.prelude);
  if (violations.empty()) return {};
  if (const auto cause = referee::violation_behind(bug_.failure, program, violations))
    return refused(*cause);
  method_.prelude = required;
  if (const auto forbidden = referee::build_strictly(pool_, program, required); !forbidden.empty())
    return refused(forbidden.front());
  for (const std::string& directive : referee::warning_directives()) {
    if (referee::build_strictly(pool_, program, method_.prelude + directive).empty())
      method_.prelude += directive;
  }
  return {};
}

void Interestingness::choose_control(Reference& reference) {
  method_.control.clear();
  // Another build of the same driver is the last resort, as it shares most bugs.
  for (const bool same_platform : {false, true}) {
    for (const PoolDevice& device : pool_.all()) {
      if (device.name == faulty_->name ||
          (device.facts.platform == faulty_->facts.platform) != same_platform ||
          !objection_of(device, reference).empty())
        continue;
      method_.control = device.name;
      return;
    }
  }
}

Assessment Interestingness::calibrate(const Plan& plan) {
  if (Assessment refusal = choose_prelude(plan.programs.at(0)); !refusal.objection.empty())
    return refusal;
  Reference reference(pool_, plan, reference_options());
  if (reference.failure()) return unchecked_or_invalid(*reference.failure());
  if (std::string mistake = reference.mistake(); !mistake.empty())
    return {std::move(mistake), true};
  if (std::string race = reference.described(Diagnostic::Kind::unfenced_race); !race.empty())
    return {std::move(race), true};
  method_.tolerated.clear();
  for (const Diagnostic& diagnostic : reference.simulation().report.diagnostics)
    method_.tolerated.insert(diagnostic.text);
  // A candidate that runs far longer than the first kernel has an endless loop.
  method_.instruction_limit = 1'000'000;
  for (const SimulatedGroup& group : reference.simulation().report.groups)
    method_.instruction_limit += 4 * group.instructions;

  method_.fresh = true;
  const int samples = bug_.rate.is_flaky() ? 12 : 1;
  Observation last;
  const Stopwatch trying;
  const jobs::FailureRate rate = repeat_on_faulty({samples, samples}, reference, last).rate();
  if (rate.failures == 0) return {absence_of_bug(last, reference)};
  if (bug_.failure.status != Status::timeout)
    method_.limits.timeout =
        std::min(method_.limits.timeout, Seconds(1) + 1.5 * trying.elapsed() / rate.attempts);
  use(method_);

  method_.repetition = jobs::repetition_to_screen(rate);
  if (!rate.is_flaky() && !bug_.rate.is_flaky()) {
    method_.fresh = false;
    pool_.run(*faulty_, {.programs = {{"kernel void warm(void) {}"}}});
    method_.fresh = !shows_bug(on_faulty(plan), reference);
  }
  choose_control(reference);
  return {};
}

}  // namespace clbench::shrink
