#include "harness/investigate/reproduce/bug.hpp"

#include "results/signature/signature.hpp"
#include "results/signature/signing.hpp"

#include <algorithm>
#include <set>

namespace clbench::reproduce {
namespace {

std::set<std::string> build_ids_in(const Failure& failure) {
  std::set<std::string> ids;
  for (const ThreadStack& thread : failure.threads) {
    for (const Frame& frame : thread.frames) ids.insert(frame.build_id);
  }
  ids.erase("");
  return ids;
}

/// A frame with no symbol is named by its offset, which means something only within one build of
/// its library. So the offset is dropped unless the other failure has the same build.
void forget_offsets(Failure& failure, const std::set<std::string>& other_builds) {
  for (ThreadStack& thread : failure.threads) {
    for (Frame& frame : thread.frames) {
      if (!other_builds.contains(frame.build_id)) frame.offset = 0;
    }
  }
}

}  // namespace

bool is_of_values(const Failure& failure) {
  return failure.mismatch && (failure.mismatch->kind == WrongKind::value ||
                              failure.mismatch->kind == WrongKind::unwritten);
}

bool is_same_bug(const Bug& bug, Failure failure) {
  if (!signatures::has_signature(failure.status)) return false;
  Failure known = bug.failure;
  // A sequence is signed by its features, which say nothing of how it fails.
  if (signatures::is_generated_sequence(bug.case_id)) known.cure.reset();
  // Shrinking renames the kernel, and only the fuzzer looks for a cure.
  failure.cure = known.cure;
  if (!failure.activity.kernel.empty()) failure.activity.kernel = known.activity.kernel;
  if (failure.mismatch && known.mismatch) failure.mismatch->kernel = known.mismatch->kernel;
  if (is_of_values(failure) && is_of_values(known)) failure.mismatch->kind = known.mismatch->kind;
  forget_offsets(failure, build_ids_in(known));
  forget_offsets(known, build_ids_in(failure));
  return signatures::signature_of(failure, bug.case_id, bug.policy).id ==
         signatures::signature_of(known, bug.case_id, bug.policy).id;
}

Attempt attempt_of(const Bug& bug, const jobs::Outcome& outcome) {
  std::optional<Failure> failure = outcome.failure;
  // A part's id is its program's, which has two words, and then the part's name.
  const std::size_t slash = bug.case_id.find('/', bug.case_id.find('/') + 1);
  const bool is_command = outcome.job && std::holds_alternative<Command>(outcome.job->payload);
  if (is_command && slash != std::string::npos) {
    const auto part =
        std::ranges::find(outcome.parts, bug.case_id.substr(slash + 1), &jobs::Part::name);
    if (part != outcome.parts.end()) {
      failure = part->failure;
    } else if (!failure) {
      failure = Failure{.status = Status::not_run, .detail = "the program did not report it"};
    }
  }
  if (!failure) return {};
  return {is_same_bug(bug, *failure) ? Answer::yes : Answer::unknown, std::move(failure)};
}

Reproduction repeat(jobs::Repetition repetition, const std::function<Attempt()>& attempt) {
  Reproduction found;
  while (found.attempts < repetition.attempts && std::ssize(found.failures) < repetition.failures) {
    auto [answer, failure] = attempt();
    ++found.attempts;
    if (answer == Answer::yes) found.failures.push_back(failure.value_or(Failure{}));
    if (answer != Answer::unknown) continue;
    const Status status = failure ? failure->status : Status::error;
    if (!found.other) found.other = failure.value_or(Failure{});
    // A flaky bug can take several forms, so another crash does not end the attempts.
    if (found.attempts > jobs::retries_after(status, repetition.attempts)) break;
  }
  const bool is_clean = found.failures.empty() && !found.other;
  found.answer = std::ssize(found.failures) >= repetition.failures ? Answer::yes
                 : is_clean                                        ? Answer::no
                                                                   : Answer::unknown;
  return found;
}

Reproduction reproduces(const Bug& bug, const Recipe& recipe, jobs::Runner& runner) {
  return repeat(jobs::repetition_to_decide(bug.rate),
                [&] { return attempt_of(bug, runner.run(recipe)); });
}

}  // namespace clbench::reproduce
