#include "harness/judge/reference/referee.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <utility>
#include <variant>
#include "harness/judge/reference/disputes.hpp"
#include "support/error.hpp"
#include "support/overloaded.hpp"

namespace clbench::referee {
namespace {

using Row = std::variant<Plan, Skip, InputError>;

/// Marks the buffers to check: those that any run changes, and the others unless they are large.
/// Each is reset before a timed pass, since a driver may write a value back with other rounding.
void mark_outputs(Plan& plan, const Findings& findings) {
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    Buffer& buffer = plan.buffers[i];
    const Snapshot before = contents_of(buffer);
    const auto changes = [&](const std::vector<Snapshot>& outputs) {
      return !outputs.empty() && outputs[i] != before;
    };
    buffer.output = buffer.reset = buffer.bytes <= 16 << 20 ||
                                   std::ranges::any_of(findings.runs, changes, &Run::outputs) ||
                                   changes(findings.reference->simulation().buffers);
  }
}

std::string share_of_launch(const Reference& reference, std::size_t groups) {
  return fmt::format("{} of {} {}", groups, reference.simulation().report.group_total(),
                     reference.options().splits_groups ? "work-items" : "work-groups");
}

/// Returns what a row says of a launch whose values were as they should be.
std::string notes_on(const Reference& reference) {
  using Kind = Diagnostic::Kind;
  std::vector<std::string> notes;
  for (const Kind kind : {Kind::race, Kind::unfenced_race, Kind::bad_read, Kind::bad_pointer}) {
    if (const std::string found = reference.described(kind); !found.empty() && notes.empty())
      notes.push_back("its results are right in spite of a mistake in the program, " + found);
  }
  if (!reference.dependence().empty())
    notes.push_back("some values are not checked, as they depend on " + reference.dependence());
  const AllowedOutputs::Coverage coverage = reference.allowed().coverage();
  if (const double loose = coverage.loose + coverage.all_rounding; loose > 0.25)
    notes.push_back(fmt::format(
        "{:.0f}% of its values are too sensitive to rounding to be checked closely", 100 * loose));
  if (!reference.allowed().is_complete()) {
    notes.push_back(share_of_launch(reference, reference.simulation().report.groups.size()) +
                    " were checked");
  }
  return fmt::to_string(fmt::join(notes, "; "));
}

Oracle oracle_by_reference(const Run& run) {
  const Reference& reference = *run.reference;
  Oracle oracle{
      .assertions = {reference.allowed().assertion(run.measured ? &*run.measured : nullptr)},
      .finding = notes_on(reference)};
  std::vector<std::string> remarks;
  if (!run.smaller_launch.empty()) {
    oracle.finding = "its values were checked on " + run.smaller_launch;
    remarks.push_back("in " + run.smaller_launch);
  }
  if (run.measured && run.measured->size() < reference.simulation().report.group_total())
    remarks.push_back(share_of_launch(reference, run.measured->size()) + " were examined");
  if (!run.repaired_race.empty()) {
    remarks.push_back("it stays wrong with stronger fences, which repair " + run.repaired_race);
  } else if (!reference.described(Diagnostic::Kind::unfenced_race).empty()) {
    oracle.doubt = "its results vary from run to run, and the program has " +
                   reference.described(Diagnostic::Kind::unfenced_race);
  } else if (const std::string race = reference.described(Diagnostic::Kind::race); !race.empty()) {
    remarks.push_back("no order of the work-items explains it, though the program has " + race);
  }
  oracle.citation = fmt::to_string(fmt::join(remarks, "; "));
  return oracle;
}

Row row_for(const Findings& findings, std::size_t index, const Verdict& verdict) {
  using Kind = Verdict::Kind;
  const Run& run = findings.runs[index];
  const DriverEvidence& evidence = findings.evidence.runs[index];
  if (run.lacks_doubles) return Skip{"needs cl_khr_fp64"};
  if (verdict.kind == Kind::not_its_fault) return InputError(verdict.reason);
  Plan plan = without_needless_svm(run.reference->plan(), run.device->facts);
  plan.programs.front().may_fail = verdict.may_refuse;
  if (plan.steps.empty()) return plan;

  mark_outputs(plan, findings);
  if (verdict.kind == Kind::by_majority) {
    plan.oracle.assertions = {near_to(plan, findings.layouts,
                                      findings.runs[verdict.majority].outputs,
                                      findings.evidence.is_exact)};
    if (!findings.evidence.is_exact) plan.oracle.doubt = "its results vary from run to run";
  } else if (verdict.kind == Kind::by_reference ||
             (verdict.kind == Kind::unchecked && evidence.assessment &&
              evidence.assessment->kind == Assessment::Kind::allowed)) {
    plan.oracle = oracle_by_reference(run);
  }
  if (verdict.kind == Kind::unchecked || verdict.kind == Kind::differs) {
    plan.oracle.status_if_met = verdict.kind == Kind::differs ? Status::differs : Status::unchecked;
    plan.oracle.finding = verdict.reason;
  }
  for (Assertion& assertion : plan.oracle.assertions)
    std::erase_if(assertion.outputs,
                  [&](const ExpectedOutput& output) { return !plan.buffer(output.buffer).output; });
  return plan;
}

/// Returns the row of a device that gave no evidence, which is Oclgrind run as an ordinary driver.
Row row_for_simulator(const Findings& findings) {
  const Reference& reference = *findings.reference;
  if (!reference.failure() && !reference.fault().empty())
    return InputError("the program's bug: " + reference.fault());
  Plan plan = without_needless_svm(reference.plan(), {.svm = false});
  mark_outputs(plan, findings);
  plan.oracle = {.finding = "Oclgrind is the referee, and nothing checks its own values",
                 .status_if_met = Status::unchecked};
  return plan;
}

}  // namespace

RefereedLaunch refereed(DevicePool& pool, const Plan& plan,
                        const std::optional<RecordedOutput>& recorded, bool cpus_only) {
  const Findings findings = gather_evidence(pool, plan, recorded, cpus_only);
  const Decision decision = decide(findings.evidence);
  std::map<std::pair<std::string, std::string>, Row> rows;
  for (std::size_t i = 0; i < findings.runs.size(); ++i) {
    if (const PoolDevice* device = findings.runs[i].device)
      rows.emplace(std::pair(device->name, device->facts.name),
                   row_for(findings, i, decision.verdicts[i]));
  }
  return {[rows = std::move(rows), other = row_for_simulator(findings)](const DeviceFacts& device) {
            const auto own = rows.find({device.driver, device.name});
            return std::visit(
                Overloaded{[](const InputError& error) -> Recipe { throw InputError(error); },
                           [](const auto& recipe) -> Recipe { return recipe; }},
                own == rows.end() ? other : own->second);
          },
          decision.referee};
}

}  // namespace clbench::referee
