#include "results/signature/rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "results/names.hpp"
#include "results/signature/messages.hpp"
#include "results/signature/signing.hpp"
#include "results/signature/stack.hpp"

namespace clbench::signatures {
namespace {

/// A kernel's fault surfaces in whichever call comes next, in its first run or in a later one.
bool runs_kernels(Phase phase) { return phase == Phase::launch || phase == Phase::timing; }

std::string step_of(const Activity& activity) {
  if (runs_kernels(activity.phase)) return "a launch";
  if (activity.phase == Phase::exit) return "exit handlers";
  if (activity.phase == Phase::command) return "the program";
  return activity.call.empty() ? fmt::format("phase '{}'", name_of(activity.phase)) : activity.call;
}

Signature sign_wrong(const Failure& failure, const Subject& subject) {
  if (failure.mismatch) {
    constexpr std::array words = {"Wrong values from", "Output left unwritten by",
                                  "Write before a buffer's start by",
                                  "Write past a buffer's end by"};
    const WrongKind kind = failure.mismatch->kind;
    return signed_as(failure.status,
                     {subject.fact, failure.mismatch->kernel, std::string(name_of(kind))},
                     fmt::format("{} {}", words.at(static_cast<std::size_t>(kind)), subject.words));
  }
  if (failure.exit_code) {
    return signed_as(failure.status, {subject.fact, std::to_string(*failure.exit_code)},
                     fmt::format("{} exits with status {}", subject.words, *failure.exit_code));
  }
  return signed_as(failure.status, {subject.fact}, "Wrong behaviour in " + subject.words);
}

Signature sign_build_error(const Failure& failure, const Subject& subject) {
  const std::string diagnostic = first_diagnostic(failure.build_log);
  if (!diagnostic.empty()) {
    return signed_as(failure.status, {diagnostic}, "Build fails: " + diagnostic);
  }
  return signed_as(failure.status, {subject.fact, failure.api_error},
                   fmt::format("Build of {} fails with no diagnostic", subject.words));
}

Signature sign_api_error(const Failure& failure) {
  const std::string& call = failure.activity.call;
  return signed_as(failure.status, {call, failure.api_error},
                   fmt::format("{} returns {}", call.empty() ? "A call" : call, failure.api_error));
}

Signature sign_early_exit(const Failure& failure) {
  const std::string code = std::to_string(failure.exit_code.value_or(0));
  const std::string step = step_of(failure.activity);
  const std::string message = fatal_message(failure.output);
  return signed_as(failure.status, {"exit", code, step, message},
                   with_message(fmt::format("exit({}) in {}", code, step), message));
}

/// A crash or a hang, named by the best evidence that there is.
Signature sign_death(const Failure& failure, const Subject& subject, const FaultSite& site) {
  const Status status = failure.status;
  const std::string what = status == Status::timeout ? "Hang"
                           : failure.signal.empty()  ? "Crash"
                                                     : failure.signal;
  const bool aborted = failure.signal == "SIGABRT";
  // The allocator notices in a later, innocent call, so the stack says nothing of the cause.
  if (site.kind == FaultSite::Kind::allocator || (aborted && tells_of_bad_heap(failure.output))) {
    return signed_as(status, {"heap", subject.fact}, "Heap corruption in " + subject.words);
  }
  if (site.kind == FaultSite::Kind::kernel) {
    return signed_as(status, {failure.signal, "kernel", subject.fact},
                     fmt::format("{} in the code of {}", what, subject.words));
  }
  const std::string message = aborted ? fatal_message(failure.output) : "";
  if (site.kind != FaultSite::Kind::unknown) {
    std::vector<std::string> facts = {failure.signal, message};
    facts.insert(facts.end(), site.functions.begin(), site.functions.end());
    const std::string event = site.kind == FaultSite::Kind::recursion ? "Stack overflow" : what;
    return signed_as(status, facts,
                     with_message(fmt::format("{} in {}", event, site.words), message));
  }
  const std::string step = step_of(failure.activity);
  const Phase phase = failure.activity.phase;
  if (!message.empty() || phase == Phase::start || phase == Phase::exit) {
    return signed_as(status, {failure.signal, message, step},
                     with_message(fmt::format("{} in {}", what, step), message));
  }
  return signed_as(status, {failure.signal, step, subject.fact},
                   fmt::format("{} in {} of {}", what, step, subject.words));
}

}  // namespace

Signature rules_1(const Failure& failure, std::string_view case_id,
                  std::span<const std::string> ignored_frames) {
  const Subject subject = subject_of(failure, case_id);
  switch (failure.status) {
    case Status::wrong:
      return sign_wrong(failure, subject);
    case Status::build_error:
      return sign_build_error(failure, subject);
    case Status::api_error:
      return sign_api_error(failure);
    case Status::timeout:
      return sign_death(failure, subject, hang_site(failure, ignored_frames));
    default:
      if (failure.signal.empty() && failure.exit_code) return sign_early_exit(failure);
      return sign_death(failure, subject, crash_site(failure, ignored_frames));
  }
}

}  // namespace clbench::signatures
