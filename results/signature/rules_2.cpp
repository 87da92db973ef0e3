#include "results/signature/frame.hpp"
#include "results/signature/last_words.hpp"
#include "results/signature/messages.hpp"
#include "results/signature/rules.hpp"
#include "results/signature/signing.hpp"
#include "results/signature/stack.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>

namespace clbench::signatures {
namespace {

/// A compiler's error is one bug, whether our own call met it, a library's or a program's.
std::string diagnostic_of(const Failure& failure) {
  if (!failure.build_log.empty())
    return failure.status == Status::build_error ? first_diagnostic(failure.build_log) : "";
  const bool in_program = failure.status == Status::wrong && failure.exit_code;
  const bool in_library =
      failure.status == Status::build_error || failure.api_error == "CL_BUILD_PROGRAM_FAILURE";
  return in_program || in_library ? printed_diagnostic(failure.output) : "";
}

bool is_compiling(const ThreadStack& thread) {
  return thread.running && std::ranges::any_of(thread.frames, in_compiler_library);
}

/// Unlike a wait for the device or for an event, no program means to wait for a library's lock.
bool waits_for_librarys_lock(const ThreadStack& thread) {
  const auto caller = std::ranges::find_if_not(thread.frames, in_runtime);
  const bool locks = std::any_of(thread.frames.begin(), caller, [](const Frame& frame) {
    return frame.symbol.find("mutex_lock") != std::string::npos ||
           frame.symbol.find("lll_lock_wait") != std::string::npos ||
           frame.symbol == "__psynch_mutexwait";
  });
  return thread.main && !thread.running && locks && caller != thread.frames.end() &&
         (caller->module.find(".so") != std::string::npos || caller->module.ends_with(".dylib"));
}

/// The hang, with only such stacks as say where it is.
Failure located_hang(Failure hang) {
  constexpr double longest_sound_silence_s = 20;
  const bool made_progress =
      hang.stalled_s &&
      *hang.stalled_s < std::min(hang.timeout_s.value_or(0) / 3, longest_sound_silence_s);
  if (std::ranges::any_of(hang.threads, is_compiling)) {
    if (made_progress) hang.threads.clear();
  } else if (hang.activity.phase == Phase::command &&
             std::ranges::none_of(hang.threads, &ThreadStack::running) &&
             std::ranges::any_of(hang.threads, waits_for_librarys_lock)) {
    // The first version reads a waiting stack only in a worker's phases.
    hang.activity.phase = Phase::build;
  }
  return hang;
}

/// The last that a process said before it gave up, on each stream if they were kept apart.
std::vector<std::string_view> parting_lines(const Failure& failure) {
  if (failure.last_words.empty()) return {last_telling_line(failure.output)};
  // A program's progress on stdout says nothing of why a driver aborted.
  if (failure.status == Status::crash) return {last_telling_line(failure.last_words.back())};
  return {last_telling_line(failure.last_words.front()),
          last_telling_line(failure.last_words.back())};
}

/// Whether the first version's id leaves out the one message that tells this end from others.
bool needs_parting_lines(const Failure& failure, std::span<const std::string> ignored_frames) {
  if (failure.status == Status::wrong) return failure.exit_code.has_value();
  if (failure.status != Status::crash || (failure.signal != "SIGABRT" && !failure.exit_code))
    return false;
  const FaultSite::Kind site = crash_site(failure, ignored_frames).kind;
  if (site == FaultSite::Kind::allocator || site == FaultSite::Kind::kernel ||
      tells_of_bad_heap(failure.output))
    return false;
  const std::string message = fatal_message(failure.output);
  return message.empty() ||
         (message.starts_with("uncaught ") && failure.output.find("what():") != std::string::npos);
}

Signature with_parting_lines(const Signature& signature, const Failure& failure) {
  std::vector<std::string> facts{signature.id};
  std::string message;
  for (const std::string_view line : parting_lines(failure)) {
    if (line.empty()) continue;
    const std::string words = plain_words(line);
    std::vector<std::string_view> kept = split(words, " ");
    std::erase(kept, failure.activity.kernel);
    facts.push_back(fmt::format("{}", fmt::join(kept, " ")));
    message = scrubbed(line);
  }
  return message.empty() ? signature
                         : signed_as(failure.status, facts, with_message(signature.title, message));
}

/// The words of a message, less what stands in quotes or brackets, which is mostly values.
std::string kind_of_error(std::string_view message) {
  std::string outside;
  int depth = 0;
  char quote = 0;
  for (const char letter : boost::replace_all_copy(scrubbed(message), "<file>", "")) {
    const bool after_word =
        !outside.empty() && std::isalpha(static_cast<unsigned char>(outside.back())) != 0;
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == '"' || (letter == '\'' && !after_word)) {
      quote = letter;
    } else if (std::string_view("([{").find(letter) != std::string_view::npos) {
      ++depth;
    } else if (std::string_view(")]}").find(letter) != std::string_view::npos) {
      depth = std::max(depth - 1, 0);
      outside += ' ';
    } else if (depth == 0) {
      outside += letter;
    }
  }
  return plain_words(outside);
}

/// A suite's test is a bug of its own, since nothing shows that two of them have one cause.
Signature sign_test(const Failure& failure, std::string_view case_id) {
  std::string kind = without_caller(first_diagnostic(failure.build_log));
  if (kind.empty()) kind = trimmed(failure.activity.call + ' ' + failure.api_error);
  const std::string words = kind.empty() ? scrubbed(failure.detail) : kind;
  if (kind.empty()) kind = kind_of_error(failure.detail);
  return signed_as(failure.status, {"test", std::string(case_id), kind},
                   with_message(failure.test + " fails", words));
}

/// Apple's words for these two are the same whatever the cause, so only the case tells bugs apart.
std::optional<Signature> sign_on_apple(const Failure& failure, std::string_view case_id) {
  const bool was_refused =
      failure.status == Status::build_error || failure.status == Status::api_error;
  if (was_refused &&
      (tells_of_dead_compiler(failure.build_log) || tells_of_dead_compiler(failure.output))) {
    const Subject subject = subject_of({.cure = failure.cure}, case_id);
    return signed_as(Status::build_error, {"compiler service", subject.fact},
                     "The compiler service dies on " + subject.words);
  }
  for (const ThreadStack& thread : failure.threads) {
    for (const Frame& frame : thread.frames) {
      if (!starts_with_any(frame.symbol, {"gpusGenerateCrashLog", "gpusKillClient"})) continue;
      const Subject subject = subject_of(failure, case_id);
      return signed_as(failure.status, {"gpu reset", subject.fact},
                       "GPU reset in " + subject.words);
    }
  }
  return std::nullopt;
}

}  // namespace

Signature rules_2(const Failure& failure, std::string_view case_id,
                  std::span<const std::string> ignored_frames) {
  if (!failure.test.empty()) return sign_test(failure, case_id);
  if (auto signature = sign_on_apple(failure, case_id)) return *signature;
  if (const std::string diagnostic = without_caller(diagnostic_of(failure)); !diagnostic.empty()) {
    return signed_as(Status::build_error, {diagnostic}, "Build fails: " + diagnostic);
  }
  // One miscompilation spoils a value in one kernel, and loses or misplaces a store in the next.
  if (failure.cure && failure.status == Status::wrong) {
    const Subject subject = subject_of(failure, case_id);
    return signed_as(failure.status, {subject.fact}, "Wrong result from " + subject.words);
  }
  if (failure.status == Status::timeout)
    return rules_1(located_hang(failure), case_id, ignored_frames);
  // Only the memory limit ends a process with neither. Where that was noticed is innocent.
  if (failure.status == Status::crash && failure.signal.empty() && !failure.exit_code) {
    const Subject subject = subject_of({.cure = failure.cure}, case_id);
    return signed_as(failure.status, {"memory", subject.fact},
                     "Too much memory used by " + subject.words);
  }
  Failure bare = failure;
  bare.output = with_bare_assertion(std::move(bare.output));
  const Signature signature = rules_1(bare, case_id, ignored_frames);
  return needs_parting_lines(bare, ignored_frames) ? with_parting_lines(signature, bare)
                                                   : signature;
}

}  // namespace clbench::signatures
