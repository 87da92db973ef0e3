#include "harness/judge/reference/evidence.hpp"

#include <algorithm>
#include <future>
#include <utility>
#include "harness/judge/reference/disputes.hpp"
#include "harness/judge/reference/examiner.hpp"
#include "harness/judge/reference/macros.hpp"
#include "harness/judge/reference/source_edits.hpp"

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
      : pool_(pool),
        plan_(plan),
        examiner_(pool, plan),
        found_{.reference = examiner_.shared_reference()} {}

  Findings gather(const std::optional<RecordedOutput>& recorded, bool cpus_only) && {
    run_devices(recorded && recorded->has_doubles && needs_doubles(), cpus_only);
    if (recorded) add_recording(*recorded);
    compare_runs();
    sample_disputes();
    for (std::size_t i = 0; i < runs_.size(); ++i) examiner_.examine(runs_[i], evidence_.runs[i]);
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

  void run_devices(bool needs_doubles, bool cpus_only) {
    std::vector<std::future<Observation>> started;
    for (const PoolDevice& device : pool_.all()) {
      runs_.push_back({.device = &device,
                       .reference = may_be_due_to_macros(*found_.reference)
                                        ? examiner_.own_reference(device)
                                        : found_.reference,
                       .lacks_doubles = needs_doubles && !device.facts.has("cl_khr_fp64")});
    }
    for (const Run& run : runs_) {
      const bool is_unsafe =
          !run.reference->failure() && !run.reference->described(Diagnostic::Kind::fault).empty();
      const bool is_spared =
          run.lacks_doubles || is_unsafe || (cpus_only && run.device->facts.type != "cpu");
      started.push_back(std::async([this, &run, is_spared] {
        return is_spared ? Observation{Failure{.status = Status::skip, .detail = not_asked}}
                         : run_on(pool_, *run.device, run.reference->plan());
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
    if (is_simulated()) {
      // A driver whose macros select other source may rightly give other results.
      return found_.reference->is_exact() && std::ranges::all_of(runs_, [&](const Run& run) {
               return run.reference == found_.reference;
             });
    }
    return !may_vary() && !tests_macros(program()) &&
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
      if (instructions < options.budget || options.groups.size() < 4)
        options.groups.push_back(group.index);
      instructions += group.instructions;
    }
    options.groups.insert(options.groups.end(), disputed.begin(), disputed.end());
    auto wider = std::make_shared<Reference>(pool_, plan_, options);
    if (wider->failure()) return;
    for (Run& run : runs_) {
      if (run.reference == found_.reference) run.reference = wider;
    }
    found_.reference = wider;
    examiner_.use_sample(std::move(wider));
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
        evidence_.is_exact &=
            run_on(pool_, *runs_[i].device, found_.reference->plan()).buffers == runs_[i].outputs;
    }
  }

  /// A buffer in which two runs, given by their places, are not near each other.
  struct Dispute {
    std::size_t first = 0;
    std::size_t second = 0;
    Mismatch mismatch;
  };

  DevicePool& pool_;
  const Plan& plan_;
  Examiner examiner_;
  Findings found_;
  Evidence& evidence_ = found_.evidence;
  std::vector<Run>& runs_ = found_.runs;
  std::vector<Dispute> disputes_;
};

}  // namespace

Findings gather_evidence(DevicePool& pool, const Plan& plan,
                         const std::optional<RecordedOutput>& recorded, bool cpus_only) {
  return Gatherer(pool, plan).gather(recorded, cpus_only);
}

Observation run_on(DevicePool& pool, const PoolDevice& device, const Plan& plan) {
  return pool.run(device, without_needless_svm(plan, device.facts));
}

Plan without_needless_svm(Plan plan, const DeviceFacts& device) {
  for (Buffer& buffer : plan.buffers) {
    if (!device.svm && buffer.svm_address == 0) buffer.svm_address.reset();
  }
  return plan;
}

}  // namespace clbench::referee
