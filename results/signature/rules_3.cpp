#include <string>
#include <vector>

#include "results/family.hpp"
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

bool is_generated_sequence(std::string_view case_id) { return case_id.starts_with("fuzz/calls/"); }

Signature rules_3(const Failure& failure, std::string_view case_id,
                  std::span<const std::string> ignored_frames) {
  // One bug of a runtime shows in many calls, so what its shortest sequence needs is signed.
  if (failure.cure && is_generated_sequence(case_id)) {
    Failure symptom = failure;
    symptom.cure.reset();
    return signed_as(
        failure.status, {"calls", failure.cure->construct},
        rules_3(symptom, case_id, ignored_frames).title + ", with: " + failure.cure->construct);
  }
  if (failure.status == Status::wrong && !failure.rule.empty()) {
    std::vector<std::string> facts{"rule", failure.activity.call, failure.rule};
    // Several of the known bugs break one rule in one call.
    if (family_for(case_id).own_code) facts.emplace_back(case_id);
    return signed_as(failure.status, facts,
                     failure.activity.call + " breaks the rule that " + failure.rule);
  }
  Failure plain = failure;
  for (std::string* text : {&plain.detail, &plain.build_log, &plain.output})
    *text = without_colours(*text);
  for (std::string& line : plain.last_words) line = without_colours(line);
  if (plain.signal == "SIGABRT" && plain.activity.phase == Phase::command)
    remove_abort_report(plain);
  return rules_2(plain, case_id, ignored_frames);
}

}  // namespace clbench::signatures
