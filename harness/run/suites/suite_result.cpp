#include "harness/run/suites/suite_result.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>
#include "harness/run/suites/test_failure.hpp"
#include "results/names.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

/// Returns the exit status of the suite's runner. Make exits with 2 whatever that was, and prints
/// it, as in "make: *** [Makefile:3: check] Error 1".
int runner_exit_status(const Failure& end) {
  int status = end.exit_code.value_or(0);
  if (status != 2) return status;
  constexpr std::string_view marker = "] Error ";
  for (const std::string_view line : split(end.output, "\r\n")) {
    const std::size_t at = line.rfind(marker);
    if (at == std::string_view::npos || line.find(": *** [") > at) continue;
    // The first such line is that of the innermost make.
    std::from_chars(line.data() + at + marker.size(), line.data() + line.size(), status);
    break;
  }
  return status;
}

Failure with_cause(Failure failure, const std::string& cause) {
  failure.detail = failure.detail.empty() ? cause : fmt::format("{}; {}", cause, failure.detail);
  return failure;
}

Failure lost_results(std::optional<Failure> end, const std::string& cause) {
  Failure failure = with_cause(std::move(end).value_or(Failure{}), cause);
  failure.status = Status::error;
  failure.activity = {Phase::command};
  return failure;
}

/// The signature is made from `detail`, which names every group so that a known one hides no other.
Failure failure_outside_tests(const std::vector<ReportedTest>& groups) {
  Failure all{.status = Status::wrong, .activity = {Phase::command}, .test = "Code outside a test"};
  for (const ReportedTest& group : groups) {
    const Failure one = failure_of(group);
    const std::string cause =
        one.api_error.empty() ? one.detail : one.activity.call + ' ' + one.api_error;
    all.detail += fmt::format("{}{}: {}", all.detail.empty() ? "outside the tests of " : "; of ",
                              printable_line(group.name), trimmed(cause));
    all.output += one.output + '\n';
  }
  return all;
}

}  // namespace

SuiteResult suite_result(const TestList& list, std::optional<Failure> end) {
  if (end && end->status != Status::wrong) return {std::move(end)};
  if (!list.damage.empty()) return {lost_results(std::move(end), list.damage)};
  if (!list.unfinished.empty()) {
    return {end ? with_cause(std::move(*end), list.unfinished) : lost_results({}, list.unfinished)};
  }
  const auto failed = std::ranges::count_if(
      list.tests, [](const ReportedTest& test) { return is_failure(test.status); });
  if (end) {
    const bool none_ran = std::ranges::count(list.tests, Status::skip, &ReportedTest::status) ==
                          std::ssize(list.tests);
    const int status = runner_exit_status(*end);
    const bool explained = failed > 0 || !list.group_failures.empty()
                               ? list.failure_exits.contains(status)
                               : none_ran && list.no_test_exits.contains(status);
    if (!explained && list.is_suite) end->detail = "its tests do not explain its " + end->detail;
    if (!explained) return {std::move(end)};
  }
  if (!list.group_failures.empty()) return {failure_outside_tests(list.group_failures)};
  if (!list.unnamed_failure.empty()) {
    return {Failure{.status = Status::wrong,
                    .activity = {Phase::command},
                    .detail = list.unnamed_failure,
                    .test = "An unnamed test"}};
  }
  if (failed == 0) return {};
  return {.finding = fmt::format("{} of its {} tests failed", failed, list.tests.size())};
}

}  // namespace clbench::suites
