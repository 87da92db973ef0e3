#include "harness/judge/reference/evidence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <future>
#include <utility>
#include "harness/judge/reference/disputes.hpp"
#include "harness/judge/reference/macros.hpp"
#include "harness/judge/reference/source_edits.hpp"
#include "harness/judge/reference/source_lines.hpp"
#include "harness/judge/reference/strict_compiler.hpp"
#include "plans/device_limits.hpp"

namespace clbench::referee {
namespace {

/// Whether other macros could have made Oclgrind take the launch, or find no fault in it.
bool may_be_due_to_macros(const Reference& reference) {
  if (!reference.failure()) return !reference.fault().empty();
  return reference.failure()->status == Status::build_error ||
         reference.failure()->status == Status::api_error;
}

class Gatherer {
 public:
  Gatherer(DevicePool& pool, const Plan& plan)
      : pool_(pool), plan_(plan), options_(sampling_options(pool)) {
    found_.reference = std::make_shared<Reference>(pool, plan, options_);
  }

  Findings gather(const std::optional<RecordedOutput>& recorded, bool cpus_only) && {
    run_devices(recorded && recorded->has_doubles && needs_doubles(), cpus_only);
    if (recorded) add_recording(*recorded);
    compare_runs();
    sample_disputes();
    for (std::size_t i = 0; i < runs_.size(); ++i) examine(runs_[i], evidence_.runs[i]);
    note_unsampled_differences();
    note_nature();
    return std::move(found_);
  }

 private:
  const Program& program() const { return plan_.programs.front(); }
  bool is_simulated() const { return !found_.reference->failure(); }
  const SimulationReport& report() const { return found_.reference->simulation().report; }

  /// A source that falls back on floats would read the recorded data wrongly.
  bool needs_doubles() const {
    return is_simulated() ? report().facts.stores_doubles
                          : !program().is_spirv && may_mention(program(), {"double"});
  }

  Observation run_on(const PoolDevice& device, const Plan& plan) {
    return pool_.run(device, without_needless_svm(plan, device.facts));
  }

  const std::string& macros_of(const PoolDevice& device) {
    const auto [known, is_new] = macros_.try_emplace(&device);
    if (is_new && !program().is_spirv) known->second = macros_as_on(pool_, device, program());
    return known->second;
  }

  /// Returns the reference for the source as the device's macros select it.
  std::shared_ptr<Reference> own_reference(const PoolDevice& device) {
    ReferenceOptions options = options_;
    options.prelude = macros_of(device);
    if (options.prelude.empty()) return found_.reference;
    std::shared_ptr<Reference>& known = references_[options.prelude];
    if (!known) {
      known = std::make_shared<Reference>(pool_, plan_, options);
      // Most macros select nothing, and the tolerances that have been measured then still hold.
      const auto work_of = [](const Reference& one) { return encoded(one.simulation().report); };
      if (!known->failure() && is_simulated() &&
          known->simulation().buffers == found_.reference->simulation().buffers &&
          work_of(*known) == work_of(*found_.reference))
        known = found_.reference;
    }
    return known;
  }

  void run_devices(bool needs_doubles, bool cpus_only) {
    // Each run holds several copies of the buffers.
    const auto policy = device_bytes(plan_) > 256 << 20
                            ? std::launch::deferred
                            : std::launch::async | std::launch::deferred;
    std::vector<std::future<Observation>> started;
    for (const PoolDevice& device : pool_.all()) {
      runs_.push_back({.device = &device,
                       .reference = may_be_due_to_macros(*found_.reference) ? own_reference(device)
                                                                            : found_.reference,
                       .lacks_doubles = needs_doubles && !device.facts.has("cl_khr_fp64")});
    }
    for (const Run& run : runs_) {
      const bool is_unsafe =
          !run.reference->failure() && !run.reference->described(Diagnostic::Kind::fault).empty();
      const bool is_spared =
          run.lacks_doubles || is_unsafe || (cpus_only && run.device->facts.type != "cpu");
      started.push_back(std::async(policy, [this, device = run.device, is_spared] {
        return is_spared ? Observation{Failure{.status = Status::skip, .detail = not_asked}}
                         : run_on(*device, plan_);
      }));
    }
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      Observation observation = started[i].get();
      const PoolDevice& device = *runs_[i].device;
      evidence_.runs.push_back({.name = device.name,
                                .platform = device.facts.platform,
                                .failure = observation.failure,
                                .has_outputs = !observation.failure && !plan_.steps.empty()});
      runs_[i].outputs = std::move(observation.buffers);
    }
  }

  void add_recording(const RecordedOutput& recorded) {
    // What a kernel with variables of its own left there depends on the launches before it.
    const bool has_outputs = !recorded.buffers.empty() && !report().facts.has_program_variables;
    runs_.push_back({.outputs = recorded.buffers, .reference = found_.reference});
    evidence_.runs.push_back({.name = "the recording",
                              .platform = recorded.platform,
                              .is_recording = true,
                              .has_outputs = has_outputs});
  }

  /// Without a simulation, only a source that mentions nothing inexact or open is taken to be
  /// exact.
  bool is_exact() const {
    if (is_simulated()) return found_.reference->is_exact();
    return !may_vary() &&
           !may_mention(program(), {"float", "double", "half", "image", "struct", "char3", "short3",
                                    "int3", "long3"}) &&
           !has_real_literal(program());
  }

  bool may_vary() const {
    if (is_simulated())
      return report().facts.has_ordered_atomics || report().facts.depends_on_group;
    return may_mention(program(), {"atom", "sub_group"}) ||
           (std::get<Launch>(plan_.steps.back()).local.empty() && may_use_work_groups(program()));
  }

  /// Numbers the runs by their results, and notes where those differ.
  void compare_runs() {
    std::vector<std::pair<std::size_t, Assertion>> results;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      DriverEvidence& run = evidence_.runs[i];
      if (!run.has_outputs) continue;
      if (found_.layouts.empty())
        found_.layouts = is_simulated() ? found_.reference->allowed().layouts()
                                        : guessed_layouts(plan_, runs_[i].outputs);
      run.result = i;
      for (auto& [first, assertion] : results) {
        if (runs_[i].outputs != runs_[first].outputs && assertion.outputs.empty())
          assertion = near_to(plan_, found_.layouts, runs_[first].outputs, is_exact());
        const std::vector<Mismatch> disputes = disputes_with(assertion, runs_[i].outputs);
        if (disputes.empty()) {
          run.result = first;
          break;
        }
        for (const Mismatch& dispute : disputes) disputes_.push_back({first, i, dispute});
        for (DriverEvidence* side : {&run, &evidence_.runs[first]}) {
          if (side->difference.empty()) side->difference = summary_of(disputes.front(), plan_);
        }
      }
      if (run.result == i) results.emplace_back(i, Assertion{});
    }
    for (DriverEvidence& run : evidence_.runs) {
      if (run.has_outputs && run.difference.empty())
        run.difference = evidence_.runs[run.result].difference;
    }
  }

  /// Simulates a large launch again, starting with the work-groups where the runs differ.
  void sample_disputes() {
    if (!is_simulated() || found_.reference->allowed().is_complete() ||
        report().facts.has_global_atomics)
      return;
    Groups disputed;
    for (const Dispute& dispute : disputes_) {
      for (const std::size_t offset : offsets_of(dispute.mismatch)) {
        if (!found_.reference->allowed().covers(dispute.mismatch.buffer, offset) &&
            disputed.size() < 8)
          disputed.merge(likely_writers(plan_, report(), dispute.mismatch.buffer, offset));
      }
    }
    if (disputed.empty()) return;
    ReferenceOptions options = found_.reference->options();
    std::uint64_t instructions = disputed.size() * report().groups.front().instructions;
    for (const SimulatedGroup& group : report().groups) {
      if (instructions < options_.budget || options.groups.size() < 4)
        options.groups.push_back(group.index);
      instructions += group.instructions;
    }
    options.groups.insert(options.groups.end(), disputed.begin(), disputed.end());
    auto wider = std::make_shared<Reference>(pool_, plan_, options);
    if (wider->failure()) return;
    for (Run& run : runs_) {
      if (run.reference == found_.reference) run.reference = wider;
    }
    found_.reference = std::move(wider);
    options_ = std::move(options);
  }

  void note_unsampled_differences() {
    if (!is_simulated()) return;
    for (const Dispute& dispute : disputes_) {
      if (std::ranges::any_of(offsets_of(dispute.mismatch), [&](std::size_t offset) {
            return found_.reference->allowed().covers(dispute.mismatch.buffer, offset);
          }))
        continue;
      for (DriverEvidence& run : evidence_.runs)
        run.has_unsampled_difference |=
            run.has_outputs && (run.result == dispute.first || run.result == dispute.second);
    }
  }

  void examine(Run& run, DriverEvidence& evidence) {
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
  void try_smaller_launch(Run& run, DriverEvidence& evidence) {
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
    const Observation observation = run_on(*run.device, smaller->plan());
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

  void examine_refusal(const Run& run, DriverEvidence& evidence) {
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

  void assess(Run& run, DriverEvidence& evidence) {
    Reference& reference = *run.reference;
    evidence.assessment.reset();
    evidence.why_not_simulated =
        reference.failure() ? "Oclgrind did not run it (" + reference.failure()->detail + ")" : "";
    if (reference.failure() || plan_.steps.empty() || run.lacks_doubles ||
        !evidence.mistake.empty())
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
      if (is_in_kernel(failure) && failure.signal != "SIGFPE")
        evidence.mistake = reference.mistake();
      // The failure may not recur, and its stored plan may be run on any driver.
      if (evidence.mistake.empty()) run.measured = reference.measure(options_.budget / 20);
    }
    evidence.why_unchecked = reference.why_unchecked();
    const KernelFacts& facts = reference.simulation().report.facts;
    evidence.has_open_values = reference.allowed().is_complete() || facts.has_ordered_atomics ||
                               (!facts.has_global_atomics && reference.writes());
  }

  /// A driver is blamed in spite of a race across a weak fence only if it stays wrong without one.
  void try_full_fences(Run& run, DriverEvidence& evidence) {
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
    const Observation again = run_on(*run.device, repaired);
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

  void note_nature() {
    if (plan_.steps.empty()) return;
    evidence_.is_complete = is_simulated() && found_.reference->allowed().is_complete();
    evidence_.writes_regularly =
        is_simulated() && !evidence_.is_complete && writes_regularly(plan_, report());
    evidence_.may_vary = may_vary();
    evidence_.is_exact = is_exact();
    if (evidence_.is_complete || disputes_.empty() || !evidence_.is_exact) return;
    // Where Oclgrind has not looked, only a second run shows a race.
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (runs_[i].device != nullptr && evidence_.runs[i].has_outputs)
        evidence_.is_exact &= run_on(*runs_[i].device, plan_).buffers == runs_[i].outputs;
    }
  }

  /// A buffer in which two runs, given by their places, are not near each other.
  struct Dispute {
    std::size_t first = 0;
    std::size_t second = 0;
    Mismatch mismatch;
  };

  static constexpr const char* not_asked = "it was not asked to run the launch";

  DevicePool& pool_;
  const Plan& plan_;
  ReferenceOptions options_;
  Findings found_;
  Evidence& evidence_ = found_.evidence;
  std::vector<Run>& runs_ = found_.runs;
  std::vector<Dispute> disputes_;
  std::map<const PoolDevice*, std::string> macros_;
  std::map<std::string, std::shared_ptr<Reference>> references_;  ///< by their preludes
  std::map<std::string, std::shared_ptr<Reference>> smaller_references_;
};

}  // namespace

Findings gather_evidence(DevicePool& pool, const Plan& plan,
                         const std::optional<RecordedOutput>& recorded, bool cpus_only) {
  return Gatherer(pool, plan).gather(recorded, cpus_only);
}

Plan without_needless_svm(Plan plan, const DeviceFacts& device) {
  for (Buffer& buffer : plan.buffers) {
    if (!device.svm && buffer.svm_address == 0) buffer.svm_address.reset();
  }
  return plan;
}

}  // namespace clbench::referee
