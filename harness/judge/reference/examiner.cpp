#include "harness/judge/reference/examiner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <utility>
#include "harness/judge/reference/disputes.hpp"
#include "harness/judge/reference/macros.hpp"
#include "harness/judge/reference/source_edits.hpp"
#include "harness/judge/reference/source_lines.hpp"
#include "harness/judge/reference/strict_compiler.hpp"

namespace clbench::referee {

Examiner::Examiner(DevicePool& pool, const Plan& plan)
    : pool_(pool),
      plan_(plan),
      options_(sampling_options(pool)),
      shared_(std::make_shared<Reference>(pool, plan, options_)) {}

void Examiner::use_sample(std::shared_ptr<Reference> reference) {
  shared_ = std::move(reference);
  options_ = shared_->options();
}

const std::string& Examiner::macros_of(const PoolDevice& device) {
  const auto [known, is_new] = macros_.try_emplace(&device);
  if (is_new && !program().is_spirv) known->second = macros_as_on(pool_, device, program());
  return known->second;
}

std::shared_ptr<Reference> Examiner::own_reference(const PoolDevice& device) {
  ReferenceOptions options = options_;
  options.prelude = macros_of(device);
  if (options.prelude.empty()) return shared_;
  std::shared_ptr<Reference>& known = references_[options.prelude];
  if (!known) {
    known = std::make_shared<Reference>(pool_, plan_, options);
    // Most macros select nothing, and the tolerances that have been measured then still hold.
    const auto work_of = [](const Reference& one) { return encoded(one.simulation().report); };
    if (!known->failure() && !shared_->failure() &&
        known->simulation().buffers == shared_->simulation().buffers &&
        work_of(*known) == work_of(*shared_))
      known = shared_;
  }
  return known;
}

void Examiner::examine(Run& run, DriverEvidence& evidence) {
  const bool is_refusal = evidence.failure && evidence.failure->status == Status::build_error;
  if (is_refusal) examine_refusal(run, evidence);
  assess(run, evidence);
  const bool is_in_doubt =
      !evidence.mistake.empty() ||
      (evidence.assessment && evidence.assessment->kind != Assessment::Kind::allowed);
  if (run.device != nullptr && is_in_doubt && !is_refusal &&
      own_reference(*run.device) != run.reference) {
    run.reference = own_reference(*run.device);
    evidence.mistake.clear();
    assess(run, evidence);
  }
  if (evidence.assessment && evidence.assessment->kind == Assessment::Kind::wrong)
    try_full_fences(run, evidence);
  if (evidence.has_outputs && !evidence.why_unchecked.empty()) try_smaller_launch(run, evidence);
}

/// What atomics add up cannot be checked on a sample, so the driver runs the sample as a launch.
void Examiner::try_smaller_launch(Run& run, DriverEvidence& evidence) {
  const Reference& whole = *run.reference;
  if (whole.failure() || whole.allowed().is_complete() ||
      !whole.simulation().report.facts.has_global_atomics ||
      evidence.assessment.value_or(Assessment{}).kind != Assessment::Kind::allowed ||
      !evidence.mistake.empty())
    return;
  ReferenceOptions options = options_;
  options.prelude = macros_of(*run.device);
  std::shared_ptr<Reference>& smaller = smaller_references_[options.prelude];
  if (!smaller)
    smaller = std::make_shared<Reference>(
        pool_, with_sampled_groups_only(plan_, whole.simulation().report), options);
  if (smaller->failure() || !smaller->allowed().is_complete() || !smaller->writes() ||
      !smaller->why_unchecked().empty() || !smaller->mistake().empty() ||
      !smaller->described(Diagnostic::Kind::unfenced_race).empty())
    return;
  const Observation observation = run_on(pool_, *run.device, smaller->plan());
  if (observation.failure) return;
  const Assessment assessment = smaller->assess(observation.buffers);
  if (assessment.kind != Assessment::Kind::allowed && assessment.kind != Assessment::Kind::wrong)
    return;
  evidence.assessment = assessment;
  evidence.is_of_smaller_launch = true;
  evidence.why_unchecked.clear();
  run.smaller_launch =
      fmt::format("a launch of its first {} work-items",
                  fmt::join(std::get<Launch>(smaller->plan().steps.back()).global, "x"));
  if (assessment.kind == Assessment::Kind::wrong) run.reference = smaller;
}

void Examiner::examine_refusal(const Run& run, DriverEvidence& evidence) {
  const std::string& macros = macros_of(*run.device);
  evidence.is_portable =
      !pool_.simulate({.programs = {with_prelude(program(), macros)}}, {}).failure;
  if (!evidence.is_portable) return;
  std::string directives = macros + constraint_directives();
  for (const std::string& directive : warning_directives()) directives += directive;
  if (const auto violation = violation_behind(*evidence.failure, program(),
                                              build_strictly(pool_, program(), directives)))
    evidence.mistake = fmt::format("{} is not valid OpenCL C, though some compilers take it: {}",
                                   quoted_line(program(), violation->line), violation->message);
}

void Examiner::assess(Run& run, DriverEvidence& evidence) {
  Reference& reference = *run.reference;
  evidence.assessment.reset();
  evidence.why_not_simulated =
      reference.failure() ? "Oclgrind did not run it (" + reference.failure()->detail + ")" : "";
  evidence.is_refused_by_simulator =
      reference.failure() && reference.failure()->status == Status::build_error;
  if (reference.failure() || plan_.steps.empty() || run.lacks_doubles || !evidence.mistake.empty())
    return;
  evidence.mistake = reference.fault();
  if (!evidence.mistake.empty()) return;
  if (evidence.is_recording) {
    // The recording has no row, so it is not worth a simulation.
    const auto is_allowed = [&](const Deviation& one) { return reference.allowed().allows(one); };
    if (evidence.has_outputs &&
        std::ranges::all_of(reference.allowed().deviations(run.outputs), is_allowed))
      evidence.assessment.emplace();
    return;
  }
  if (evidence.has_outputs) {
    evidence.assessment = reference.assess(run.outputs);
    run.measured.reset();
    if (evidence.assessment->kind == Assessment::Kind::wrong)
      run.measured = evidence.assessment->groups;
  } else if (const Failure& failure = *evidence.failure;
             failure.status != Status::skip || failure.detail == not_asked) {
    // The specification forbids an exception for a division by zero.
    if (is_in_kernel(failure) && failure.signal != "SIGFPE") evidence.mistake = reference.mistake();
    // The failure may not recur, and its stored plan may be run on any driver.
    if (evidence.mistake.empty()) run.measured = reference.measure(options_.budget / 20);
  }
  evidence.why_unchecked = reference.why_unchecked();
  const KernelFacts& facts = reference.simulation().report.facts;
  evidence.has_open_values = reference.allowed().is_complete() || facts.has_ordered_atomics ||
                             (!facts.has_global_atomics && reference.writes());
}

/// A driver is blamed in spite of a race across a weak fence only if it stays wrong without one.
void Examiner::try_full_fences(Run& run, DriverEvidence& evidence) {
  const std::string race = run.reference->described(Diagnostic::Kind::unfenced_race);
  if (race.empty()) return;
  evidence.mistake = race;
  Plan repaired = plan_;
  repaired.programs[0] = with_full_fences(program()).value_or(program());
  ReferenceOptions options = options_;
  options.prelude = macros_of(*run.device);
  const auto reference = std::make_shared<Reference>(pool_, repaired, options);
  if (reference->failure() || !reference->described(Diagnostic::Kind::unfenced_race).empty())
    return;
  const Observation again = run_on(pool_, *run.device, reference->plan());
  if (again.failure) return;
  evidence.assessment = reference->assess(again.buffers);
  if (evidence.assessment->kind != Assessment::Kind::wrong) {
    evidence.mistake += ". This driver's results are wrong only until they do";
    return;
  }
  evidence.mistake.clear();
  run.reference = reference;
  run.measured = evidence.assessment->groups;
  run.repaired_race = race;
}

}  // namespace clbench::referee
