#include "results/analysis/statuses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "results/family.hpp"
#include "results/names.hpp"
#include "results/signature/expectations.hpp"
#include "results/signature/signature.hpp"

namespace clbench::analysis {
namespace {

SideResult side_result_of(const store::RunResult& row, const Policy& policy) {
  const Result& result = row.result;
  const std::optional<signatures::Signature> signature = signatures::signature_of(result, policy);
  return {.run = row.run,
          .status = result.status,
          .detail = result.detail,
          .signature = signature ? signature->id : "",
          .time_ns = median_ns(result),
          .build_ns = result.build_ns,
          .clock = result.timing ? result.timing->clock : Clock::event};
}

std::string status_in_words(const Result& result) {
  if (result.status == Status::pass) return "";
  std::string words = result.detail;
  if (result.status == Status::error) words += " (not the driver's fault)";
  if (const auto failed = static_cast<int>(result.failures.size());
      failed > 0 && failed < result.attempts) {
    words += fmt::format(" (in {} of {} attempts)", failed, result.attempts);
  }
  return words;
}

/// Figures in a finding, such as times, vary from run to run.
std::string without_figures(std::string finding) {
  std::erase_if(finding,
                [](unsigned char letter) { return std::isdigit(letter) != 0 || letter == '.'; });
  return finding;
}

/// Two passes are not the same if only one has a finding, or if they have different ones.
void compare_findings(const store::RunResult& a, const store::RunResult& b,
                      CaseComparison& verdict) {
  if (family_for(verdict.case_id).layout != FamilyLayout::findings ||
      without_figures(a.result.detail) == without_figures(b.result.detail))
    return;
  const auto in_words = [&](const store::RunResult& row) {
    const std::string& finding = row.result.detail;
    return fmt::format("{}{} has {}", row.result.target->driver.name,
                       a.run == b.run ? "" : fmt::format(" in run {}", row.run),
                       finding.empty() ? "no finding" : "the finding: " + finding);
  };
  verdict.change = Change::finding_differs;
  verdict.reason = Reason::status;
  verdict.explanation =
      a.result.detail.empty() ? in_words(a) + "; " + in_words(b) : in_words(b) + "; " + in_words(a);
}

}  // namespace

std::set<std::string> signatures_in(const Result& result, const Policy& policy) {
  std::set<std::string> ids;
  for (const Failure& failure : result.failures) {
    if (signatures::has_signature(failure.status))
      ids.insert(signatures::signature_of(failure, result.case_id, policy).id);
  }
  if (ids.empty()) ids.emplace(name_of(result.status));
  return ids;
}

StatusAndSignatures status_and_signatures(const Result& result, const Policy& policy) {
  if (!is_failure(result.status)) return {result.status};
  return {result.status, signatures_in(result, policy)};
}

Change status_change(const StatusAndSignatures& a, const StatusAndSignatures& b) {
  // Neither of these shows that a driver has a bug, or that it has lost one.
  if (b.status == Status::unchecked) return Change::unchecked;
  if (b.status == Status::differs)
    return a.status == Status::differs ? Change::still_failing : Change::differs;
  if (a.status == Status::unchecked)
    return b.status == Status::pass ? Change::checked : Change::broke;
  if (a.status == Status::differs && signatures::has_signature(b.status)) return Change::broke;
  if (is_failure(a.status) && is_failure(b.status)) {
    return std::ranges::includes(a.signatures, b.signatures) ? Change::still_failing
                                                             : Change::fails_differently;
  }
  if (a.status == b.status) return Change::same;
  // Dropping a feature mends none of its bugs.
  if (is_failure(a.status) && b.status == Status::skip) return Change::still_failing;
  return is_failure(b.status) || a.status == Status::pass ? Change::broke : Change::fixed;
}

std::optional<Expectation> slowdown_expected(const Policy& policy, const Series& series,
                                             double ratio) {
  const auto found = std::ranges::find_if(policy.expectations, [&](const Expectation& entry) {
    return ratio <= entry.slowdown.value_or(0) &&
           signatures::covers(entry, series.device.driver, series.case_id);
  });
  return found == policy.expectations.end() ? std::nullopt : std::optional(*found);
}

CaseComparison judge_statuses(const Match& match, const Policy& policy) {
  const SideEntry& b = *match.b;
  CaseComparison verdict{.case_id = b.case_id, .driver = b.driver, .device = b.device};
  if (match.a != nullptr) verdict.a = side_result_of(match.a->rows.back(), policy);
  if (!b.ran()) {
    verdict.change = Change::missing;
    verdict.explanation =
        b.rows.empty() ? "asked for, but there is no result" : "not run: " + b.newest().detail;
    if (b.rows.empty() && b.failed_program) {
      verdict.explanation =
          fmt::format("{} failed, and did not report it", b.failed_program->case_id);
      verdict.expected = signatures::expectation_for(*b.failed_program, policy);
      verdict.unreported = true;
    }
    if (!b.load_error.empty()) verdict.explanation = "the driver did not load: " + b.load_error;
    return verdict;
  }
  verdict.b = side_result_of(b.rows.back(), policy);
  verdict.change = match.a == nullptr
                       ? Change::added
                       : status_change(status_and_signatures(match.a->newest(), policy),
                                       status_and_signatures(b.newest(), policy));
  verdict.explanation = status_in_words(b.newest());
  if (is_failure(b.newest().status))
    verdict.expected = signatures::expectation_for(b.newest(), policy);
  if (verdict.change == Change::same && b.newest().status == Status::pass) {
    verdict.reason = Reason::not_timed;
    compare_findings(match.a->rows.back(), b.rows.back(), verdict);
  }
  return verdict;
}

}  // namespace clbench::analysis
