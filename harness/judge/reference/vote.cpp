#include "harness/judge/reference/vote.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <set>
#include "results/signature/stack.hpp"

namespace clbench::referee {
namespace {

using Platforms = std::set<std::string>;
using VerdictKind = Verdict::Kind;

template <class Test>
Platforms platforms_where(const Evidence& evidence, Test test) {
  Platforms platforms;
  for (const DriverEvidence& run : evidence.runs) {
    if (test(run)) platforms.insert(run.platform);
  }
  return platforms;
}

bool has_failed(const DriverEvidence& run) {
  return run.failure && run.failure->status != Status::skip && run.failure->status != Status::error;
}

bool has_built(const DriverEvidence& run) {
  return !run.failure ||
         (run.failure->activity.phase > Phase::build && run.failure->status != Status::error);
}

bool is_assessed_as(const DriverEvidence& run, Assessment::Kind kind) {
  return run.assessment && run.assessment->kind == kind;
}

Platforms agreeing_with(const Evidence& evidence, const DriverEvidence& run) {
  return platforms_where(evidence, [&](const DriverEvidence& other) {
    return other.has_outputs && other.result == run.result;
  });
}

/// Oclgrind has bugs of its own. They show where two platforms agree against it and none sides with
/// it.
bool is_simulator_overruled(const Evidence& evidence) {
  const auto sides_with_it = [](const DriverEvidence& run) {
    return is_assessed_as(run, Assessment::Kind::allowed);
  };
  return std::ranges::none_of(evidence.runs, sides_with_it) &&
         std::ranges::any_of(evidence.runs, [&](const DriverEvidence& run) {
           return is_assessed_as(run, Assessment::Kind::wrong) &&
                  agreeing_with(evidence, run).size() >= 2;
         });
}

Verdict program_bug(const std::string& mistake) {
  return {VerdictKind::not_its_fault, "the program's bug: " + mistake};
}

/// Names the runs whose results are not near this one's.
std::string others_than(const Evidence& evidence, const DriverEvidence& run) {
  std::vector<std::string> others;
  for (const DriverEvidence& other : evidence.runs) {
    if (other.has_outputs && other.result != run.result) others.push_back(other.name);
  }
  return fmt::to_string(fmt::join(others, ", "));
}

Verdict verdict_by_vote(const Evidence& evidence, const DriverEvidence& run,
                        const std::string& why) {
  const Platforms all =
      platforms_where(evidence, [](const DriverEvidence& one) { return one.has_outputs; });
  const auto majority = std::ranges::find_if(evidence.runs, [&](const DriverEvidence& one) {
    const auto against = platforms_where(evidence, [&](const DriverEvidence& other) {
      return other.has_outputs && other.result != one.result;
    });
    const std::size_t with = one.has_outputs ? agreeing_with(evidence, one).size() : 0;
    return with >= 2 && with > against.size();
  });
  const bool has_majority = majority != evidence.runs.end();
  const bool is_unanimous = std::ranges::all_of(evidence.runs, [&](const DriverEvidence& other) {
    return !run.has_outputs || !other.has_outputs || other.result == run.result;
  });
  // Without a measured tolerance, a majority shows a driver wrong only where nothing may vary.
  if (has_majority && (evidence.is_exact || (run.has_outputs && majority->result == run.result &&
                                             (is_unanimous || !evidence.may_vary))))
    return {
        VerdictKind::by_majority, {}, static_cast<std::size_t>(majority - evidence.runs.begin())};
  if (is_unanimous)
    return {VerdictKind::unchecked,
            fmt::format("nothing independent checked its values: {}{}", why,
                        all.size() < 2 ? ", and no other platform ran it" : "")};
  return {VerdictKind::differs,
          fmt::format("its results differ from those of {} ({}), and none is blamed: {}",
                      others_than(evidence, run), run.difference, why)};
}

/// Returns the platforms that fail, if a mistake of the program's could make them all fail as this
/// run does. Oclgrind's compiler counts as one.
Platforms platforms_that_fail_like(const Evidence& evidence, const DriverEvidence& run) {
  const Failure& failure = *run.failure;
  const bool is_refusal = failure.status == Status::build_error;
  if (is_refusal ? std::ranges::any_of(evidence.runs, has_built)
                 : failure.status == Status::crash && !is_in_kernel(failure))
    return {};
  Platforms failing = platforms_where(evidence, has_failed);
  if (is_refusal && run.is_refused_by_simulator) failing.insert("Oclgrind");
  return failing;
}

/// Judges a failure that the reference has not laid to the program.
std::optional<Verdict> excuse_for_failure(const Evidence& evidence, const DriverEvidence& run) {
  const Failure& failure = *run.failure;
  const bool is_vouched_for =
      run.why_not_simulated.empty() && (evidence.is_complete || !is_in_kernel(failure));
  const auto passes = [](const DriverEvidence& other) {
    return !other.is_recording && !other.failure;
  };
  if (is_vouched_for || std::ranges::any_of(evidence.runs, passes)) return std::nullopt;
  const Platforms failing = platforms_that_fail_like(evidence, run);
  if (failing.size() > 1) {
    return Verdict{VerdictKind::not_its_fault,
                   fmt::format("probably the program's bug, as it fails on every platform ({}): {}",
                               fmt::join(failing, ", "), failure.detail)};
  }
  if (!is_in_kernel(failure)) return std::nullopt;
  return Verdict{VerdictKind::not_its_fault,
                 fmt::format("it fails on {} ({}), and neither Oclgrind nor another platform could "
                             "run all of it to show whose bug that is",
                             run.name, failure.detail)};
}

Verdict verdict_by_reference(const Evidence& evidence, const DriverEvidence& run) {
  const Assessment assessment = run.assessment.value_or(Assessment{});
  const auto undecided = [](const std::string& why) {
    return Verdict{VerdictKind::differs,
                   "its results differ from Oclgrind's, and it is not blamed: " + why};
  };
  if (assessment.kind == Assessment::Kind::undefined) return program_bug(assessment.reason);
  if (assessment.kind == Assessment::Kind::undecided) return undecided(assessment.reason);
  if (assessment.kind == Assessment::Kind::wrong) {
    const bool is_confirmed = evidence.is_complete || evidence.writes_regularly ||
                              run.is_of_smaller_launch ||
                              std::ranges::any_of(evidence.runs, [](const DriverEvidence& other) {
                                return is_assessed_as(other, Assessment::Kind::allowed);
                              });
    return is_confirmed
               ? Verdict{VerdictKind::by_reference}
               : undecided("work-groups that were not simulated may write in the same places");
  }
  if (!run.why_unchecked.empty()) {
    // Drivers that agree still check each other, but they may differ where the values are open.
    const Verdict voted = verdict_by_vote(evidence, run, run.why_unchecked);
    const bool counts =
        !run.has_open_values || (voted.kind == VerdictKind::by_majority && !evidence.is_exact &&
                                 !evidence.may_vary && !evidence.is_complete);
    return counts ? voted : Verdict{VerdictKind::unchecked, run.why_unchecked};
  }
  const bool other_is_at_fault =
      std::ranges::any_of(evidence.runs, [&](const DriverEvidence& other) {
        return other.result != run.result && other.assessment &&
               other.assessment->kind != Assessment::Kind::allowed;
      });
  if (run.has_unsampled_difference && !other_is_at_fault)
    return verdict_by_vote(
        evidence, run,
        "Oclgrind ran only a sample of the work-groups, and none of those writes there");
  return {VerdictKind::by_reference};
}

}  // namespace

bool is_in_kernel(const Failure& failure) {
  if (failure.mismatch) return true;
  if (failure.activity.phase <= Phase::build ||
      (failure.status != Status::crash && failure.status != Status::timeout))
    return false;
  using Kind = signatures::FaultSite::Kind;
  const Kind site = (failure.status == Status::crash ? signatures::crash_site(failure, {})
                                                     : signatures::hang_site(failure, {}))
                        .kind;
  return site != Kind::driver && site != Kind::recursion;
}

Decision decide(const Evidence& evidence) {
  const bool is_overruled = is_simulator_overruled(evidence);
  const Platforms building = platforms_where(evidence, has_built);
  const bool is_simulated = std::ranges::any_of(
      evidence.runs, [](const DriverEvidence& run) { return run.why_not_simulated.empty(); });
  Decision decision{.referee = is_simulated && !is_overruled ? "oclgrind" : "none"};
  for (const DriverEvidence& run : evidence.runs) {
    std::optional<Verdict> verdict;
    if (!run.mistake.empty()) {
      verdict = program_bug(run.mistake);
      if (!run.difference.empty())
        verdict->reason +=
            fmt::format(". Its results differ from those of {}", others_than(evidence, run));
    } else if (has_failed(run)) {
      verdict = excuse_for_failure(evidence, run);
    }
    if (!verdict) {
      verdict =
          is_overruled ? verdict_by_vote(evidence, run, "two platforms agree against Oclgrind")
          : run.why_not_simulated.empty() ? verdict_by_reference(evidence, run)
                                          : verdict_by_vote(evidence, run, run.why_not_simulated);
    }
    // Two lenient compilers do not show that a third must take the source.
    verdict->may_refuse = !run.is_portable && !building.contains(run.platform);
    if (verdict->kind == VerdictKind::by_majority && decision.referee == "none") {
      const bool needs_recording = platforms_where(evidence, [](const DriverEvidence& one) {
                                     return one.has_outputs && !one.is_recording;
                                   }).size() < 2;
      decision.referee = needs_recording ? "recording" : "drivers";
    }
    decision.verdicts.push_back(std::move(*verdict));
  }
  return decision;
}

}  // namespace clbench::referee
