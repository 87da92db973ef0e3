#include "harness/investigate/fuzz/call_triage.hpp"

#include <fmt/format.h>

#include "harness/investigate/fuzz/confirmation.hpp"
#include "harness/investigate/fuzz/script_passes.hpp"
#include "harness/investigate/shrink/shrink_trace.hpp"
#include "harness/investigate/shrink/trace_passes.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/stream.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"

namespace clbench::fuzz {
namespace {

using reproduce::Answer;
using sequences::Features;
using sequences::features_text;
using sequences::Script;

/// Whether the second failure may be the first in another form. A bug that spoils memory gives now
/// a wrong value and now a crash, but a busy host can make any sequence time out.
bool is_of_same_kind(const Failure& first, const Failure& second) {
  const auto is_quick_failure = [](const Failure& failure) {
    return signatures::has_signature(failure.status) && failure.status != Status::timeout;
  };
  return is_quick_failure(first) ? is_quick_failure(second) : first.status == second.status;
}

bool has_same_symptom(const Failure& first, const Failure& second) {
  return first.status == second.status && first.api_error == second.api_error &&
         (first.status != Status::wrong || first.activity.call == second.activity.call) &&
         (!first.rule.starts_with("an invalid call") || first.rule == second.rule);
}

class CallTriage {
 public:
  CallTriage(CallTester& tester, CallLog& log, const Policy& policy,
             const trace::DeviceInfo& device, FailedSequence failed)
      : tester_(tester),
        log_(log),
        policy_(policy),
        device_(device),
        seed_(failed.seed),
        script_(std::move(failed.script)),
        avoided_(std::move(failed.avoided)),
        failure_(std::move(failed.failure)) {}

  std::optional<Finding> run() {
    if (has_killed_device(tester_.alone(), failure_, case_id(), log_))
      return logged(calls_of(script_), {{}, 1, {failure_}}, {});
    if (log_.count_hit({signature_of(failure_).id}) || !measure_rate(2)) return std::nullopt;
    bool is_whole = shrink_script(false, is_of_same_kind);
    // A race that seemed certain has kept the steps whose removal passed by luck.
    if (const bool seemed_certain = !rate_.is_flaky(); !measure_rate(4)) {
      return std::nullopt;
    } else if (seemed_certain && rate_.is_flaky()) {
      is_whole = shrink_script(false, is_of_same_kind);
    }
    const Features form = features();
    if (failure_.status == Status::skip) {
      log_.avoid(form);
      log_.add({UnblamedReason::unsupported, seed_, failure_.detail});
      return std::nullopt;
    }
    // The plainest form of this bug may be one that is avoided already.
    avoided_.clear();
    const bool is_settled = is_whole && shrink_script(true, has_same_symptom);
    const Features needed = is_settled ? features() : Features();
    if (!needed.empty() && log_.count_hit(keys_of_features(needed, failure_), form))
      return std::nullopt;
    log_.avoid(form);
    log_.avoid(needed);
    const trace::Trace whole = calls_of(script_);
    for (const trace::Trace& calls : {without_spare_calls(whole), whole}) {
      const reproduce::Reproduction found = confirm(failure_.status, rate_.is_flaky() ? 30 : 4,
                                                    [&] { return tester_.alone().run(calls); });
      if (!found.failures.empty()) return logged(calls, found, needed);
    }
    return unconfirmed();
  }

 private:
  std::string case_id() const { return fmt::format("fuzz/calls/{}", seed_); }
  signatures::Signature signature_of(const Failure& failure) const {
    return signatures::signature_of(failure, case_id(), policy_);
  }
  Features features() const {
    return sequences::telling_features(sequence_of(script_, device_, avoided_).features);
  }
  trace::Trace calls_of(const Script& script, Patience patience = Patience::confirming) const {
    return probed(sequence_of(script, device_, avoided_).calls, patience);
  }

  std::nullopt_t unconfirmed() {
    tester_.empty_cache();
    // A warm worker has less time, so a sequence that is only slow is not worth a mention.
    if (failure_.status != Status::timeout)
      log_.add({UnblamedReason::unconfirmed, seed_, failure_.detail});
    return std::nullopt;
  }

  /// Tries the trace in warm workers. A failure that `is_wanted` takes the place of the last one.
  reproduce::Reproduction tried(const trace::Trace& calls, jobs::Repetition repetition,
                                const std::function<bool(const Failure&)>& is_wanted) {
    const bool is_hang = failure_.status == Status::timeout;
    reproduce::Reproduction found = reproduce::repeat(repetition, [&]() -> reproduce::Attempt {
      const std::optional<Failure> failure = tester_.try_warm(calls, is_hang);
      if (!failure) return {};
      return {is_wanted(*failure) ? Answer::yes : Answer::unknown, failure};
    });
    if (found.answer == Answer::yes) failure_ = found.failures.back();
    return found;
  }

  jobs::Repetition screening() const {
    return jobs::repetition_to_screen_calls(rate_, failure_.status);
  }

  /// Returns whether the failure comes back often enough to be shrunk.
  bool measure_rate(int failures) {
    const jobs::Repetition repetition =
        jobs::repetition_to_measure_calls(failures, failure_.status);
    const reproduce::Reproduction found =
        tried(calls_of(script_, Patience::shrinking), repetition,
              [&](const Failure& failure) { return is_of_same_kind(failure_, failure); });
    if (!rate_.is_flaky() || found.rate().is_flaky()) rate_ = found.rate();
    if (found.answer != Answer::yes) unconfirmed();
    return found.answer == Answer::yes;
  }

  template <class Value>
  bool reduce(Value& value, const shrink::Passes<Value>& passes,
              const std::function<bool(const Value&)>& is_interesting,
              std::string (*identity)(const Value&)) {
    constexpr Seconds most_time{90};
    const Stopwatch clock;
    const auto in_time = [&](const Value& candidate, std::size_t) {
      if (clock.elapsed() > most_time) throw shrink::OutOfTime();
      return is_interesting(candidate);
    };
    shrink::Reducer<Value> reducer(value, 1, {in_time, identity, {}});
    bool is_whole = true;
    try {
      reducer.run(passes);
    } catch (const shrink::OutOfTime&) {
      is_whole = false;
    }
    value = reducer.best();
    return is_whole;
  }

  /// Returns false if it ran out of time.
  bool shrink_script(bool tries_alternatives, bool (*is_like)(const Failure&, const Failure&)) {
    // Many choices change no call, and the answer for those is known.
    std::map<std::string, bool> answers;
    const auto is_interesting = [&](const Script& candidate) {
      const trace::Trace calls = calls_of(candidate, Patience::shrinking);
      const auto [answer, is_new] = answers.try_emplace(hash_text(stream_of(calls)));
      if (is_new)
        answer->second = tried(calls, screening(), [&](const Failure& one) {
                           return is_like(failure_, one);
                         }).answer == Answer::yes;
      return answer->second;
    };
    return reduce<Script>(script_, script_passes(tries_alternatives), is_interesting,
                          script_identity);
  }

  /// A script always ends by reading and releasing everything, which its bug seldom needs.
  trace::Trace without_spare_calls(trace::Trace calls) {
    const reproduce::Bug bug{failure_, case_id(), rate_, policy_};
    const shrink::Misuse misuse = shrink::misuse_in(calls);
    const auto is_interesting = [&](const trace::Trace& candidate) {
      return std::ranges::includes(misuse, shrink::misuse_in(candidate)) &&
             tried(candidate, screening(), [&](const Failure& one) {
               return is_same_bug(bug, one);
             }).answer == Answer::yes;
    };
    shrink::Passes<trace::Trace> passes = shrink::trace_passes();
    passes.last.clear();
    // A call that must be refused could come to be invalid for another reason.
    if (!misuse.empty()) passes.fine.clear();
    reduce<trace::Trace>(calls, passes, is_interesting,
                         [](const trace::Trace& one) { return hash_text(stream_of(one)); });
    return calls;
  }

  /// With no `needed` features, the bug is signed by its symptom, as any other failure is.
  std::optional<Finding> logged(trace::Trace calls, reproduce::Reproduction found,
                                const Features& needed) {
    const Cure cure{.construct = features_text(needed)};
    for (Failure& failure : found.failures) {
      if (!needed.empty()) failure.cure = cure;
    }
    const Failure failure = found.failures.front();
    calls.devices[trace::Builder::device] = device_;
    Finding finding{.signature = signature_of(failure),
                    .cure = cure,
                    .seed = seed_,
                    .result = {.case_id = case_id(),
                               .target = tester_.device().target,
                               .status = failure.status,
                               .phase = failure.activity.phase,
                               .detail = failure.detail,
                               .attempts = found.attempts,
                               .failures = std::move(found.failures),
                               .plan = packed(calls),
                               .parameters = json_text(Json{{"seed", seed_}})}};
    // A later hit will be in a warm worker too, which has no stacks.
    BugKeys keys =
        needed.empty() ? BugKeys{signature_of(failure_).id} : keys_of_features(needed, failure_);
    std::ranges::move(keys_of_symptom(calls, failure, case_id(), policy_),
                      std::back_inserter(keys));
    return log_.add(keys, finding) ? std::optional(std::move(finding)) : std::nullopt;
  }

  CallTester& tester_;
  CallLog& log_;
  const Policy& policy_;
  const trace::DeviceInfo& device_;
  const std::uint64_t seed_;
  Script script_;
  CallLog::Avoided avoided_;
  Failure failure_;
  jobs::FailureRate rate_;
};

}  // namespace

std::optional<Finding> triage(CallTester& tester, CallLog& log, const Policy& policy,
                              const trace::DeviceInfo& device, FailedSequence failed) {
  return CallTriage(tester, log, policy, device, std::move(failed)).run();
}

}  // namespace clbench::fuzz
