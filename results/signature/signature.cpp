#include "results/signature/signature.hpp"

#include <fmt/format.h>

#include <array>

#include "results/signature/last_words.hpp"
#include "results/signature/messages.hpp"
#include "results/signature/rules.hpp"
#include "results/signature/wrapped_output.hpp"

namespace clbench::signatures {

std::span<const SignatureRules> signature_rules() {
  static constexpr std::array<SignatureRules, 3> versions = {rules_1, rules_2, rules_3};
  return versions;
}

bool has_signature(Status status) {
  return status == Status::crash || status == Status::timeout || status == Status::build_error ||
         status == Status::api_error || status == Status::wrong;
}

Signature signature_of(const Failure& failure, std::string_view case_id, const Policy& policy) {
  return signature_rules().back()(failure, case_id, policy.ignored_frames);
}

std::optional<Signature> signature_of(const Result& result, const Policy& policy) {
  if (result.failures.empty() || !has_signature(result.failures.front().status)) return {};
  return signature_of(result.failures.front(), result.case_id, policy);
}

std::string gist_of_output(std::string_view output) {
  const auto gist_of = [](std::string_view text) {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n", tells_of_dead_compiler(text),
                       fatal_message(with_bare_assertion(std::string(text))),
                       tells_of_bad_heap(text), printed_diagnostic(text),
                       plain_words(last_telling_line(text)));
  };
  const std::string plain = without_colours(output);
  const std::string_view programs_own = before_abort_report(plain);
  return gist_of(plain) + (programs_own.size() == plain.size() ? "" : gist_of(programs_own));
}

bool answers_to(std::string_view id, const Failure& failure, std::string_view case_id,
                const Policy& policy, std::span<const SignatureRules> versions) {
  if (!has_signature(failure.status)) return false;
  const std::span ignored(policy.ignored_frames);
  for (const SignatureRules rules : versions) {
    for (std::size_t count = 0; count <= ignored.size(); ++count) {
      if (rules(failure, case_id, ignored.first(count)).id == id) return true;
    }
  }
  return false;
}

}  // namespace clbench::signatures
