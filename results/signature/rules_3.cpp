#include <string>
#include <vector>

#include "results/signature/last_words.hpp"
#include "results/signature/rules.hpp"
#include "results/signature/signing.hpp"
#include "results/signature/wrapped_output.hpp"
#include "support/text.hpp"

namespace clbench::signatures {
namespace {

/// Leaves a command's abort as it would be if no shell had run the program.
void remove_abort_report(Failure& failure) {
  failure.output.resize(before_abort_report(failure.output).size());
  if (failure.last_words.empty()) return;
  std::string& error_lines = failure.last_words.back();
  const std::size_t kept = before_abort_report(error_lines).size();
  // Release 1.1.0 stored only the report's line, so the message is sought in the mixed output.
  if (kept == 0 && !error_lines.empty()) {
    const std::string_view line = trimmed(last_telling_line(failure.output));
    error_lines = line == failure.last_words.front() ? "" : line;
  } else {
    error_lines.resize(kept);
  }
}

}  // namespace

Signature rules_3(const Failure& failure, std::string_view case_id,
                  std::span<const std::string> ignored_frames) {
  if (failure.status == Status::wrong && !failure.rule.empty())
    return signed_as(failure.status, {"rule", failure.activity.call, failure.rule},
                     failure.activity.call + " breaks the rule that " + failure.rule);
  Failure plain = failure;
  for (std::string* text : {&plain.detail, &plain.build_log, &plain.output})
    *text = without_colours(*text);
  for (std::string& line : plain.last_words) line = without_colours(line);
  if (plain.signal == "SIGABRT" && plain.activity.phase == Phase::command)
    remove_abort_report(plain);
  return rules_2(plain, case_id, ignored_frames);
}

}  // namespace clbench::signatures
