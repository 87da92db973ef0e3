#include "results/report/verdicts/gate.hpp"

#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/views/run_document.hpp"
#include "results/report/views/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clbench::report {
namespace {

/// One build is too few for an interval, but not for a look.
std::vector<analysis::BuildTimes> slower_builds(const analysis::Gate& gate) {
  std::vector<analysis::BuildTimes> slower;
  std::ranges::copy_if(
      gate.comparison.builds, std::back_inserter(slower), [](const analysis::BuildTimes& times) {
        // Plans with no program take microseconds to build, and those vary severalfold.
        constexpr double least_delay_ns = 50e6;
        return (times.change == analysis::Change::slower || times.estimate.ratio >= 2) &&
               times.b_ns - times.a_ns >= least_delay_ns;
      });
  return slower;
}

std::size_t count_of_cases(const std::vector<Series>& all) {
  std::set<std::string> ids;
  for (const Series& series : all) ids.insert(series.case_id);
  return ids.size();
}

std::string visibility_line(const analysis::Gate& gate) {
  std::set<std::string> drivers;
  double worst = 0;
  for (const auto& [driver, ratio] : gate.least_visible) {
    drivers.insert(driver);
    worst = std::max(worst, ratio.value_or(0));
  }
  return fmt::format(
      "With no baseline, {} on {} could have been seen. To find 10% in a night, keep a good build "
      "as a second driver, and set baseline = \"ITS-NAME\" on this one.",
      worst == 0 ? "no slowdown"
                 : fmt::format("only a slowdown of about {:.0f}% or more", 100 * (worst - 1)),
      first_few(drivers, 3));
}

}  // namespace

Cell gate_headline(const analysis::Gate& gate) {
  std::vector<std::string> news;
  const auto add = [&](std::size_t count, std::string_view noun) {
    if (count > 0) news.push_back(counted(count, noun));
  };
  if (!gate.untested.empty())
    news.push_back(fmt::format("nothing was tested on {}", fmt::join(gate.untested, ", ")));
  if (!gate.alarms.empty()) news.push_back(tally(gate.alarms));
  add(gate.steps.size(), "lasting slowdown");
  add(gate.new_failures.size(), "new failure");
  add(gate.undecided.size(), "undecided slowdown");
  add(count_of_cases(gate.vanished), "vanished case");
  if (!slower_builds(gate).empty()) news.emplace_back("slower builds");

  const std::string run = run_title(gate.comparison.b.runs.front());
  if (news.empty()) return {fmt::format("Nothing new to act on in {}.", run), Tone::good};
  if (gate.passed())
    return {fmt::format("The gate passes, but look at {}: {}.", run, fmt::join(news, ", ")),
            Tone::warning};
  return {fmt::format("New in {}: {}.", run, fmt::join(news, ", ")), Tone::bad};
}

std::string gate_counts(const analysis::Gate& gate) {
  const analysis::SideComparison& comparison = gate.comparison;
  const auto new_and_missing = static_cast<std::size_t>(std::ranges::count(
      gate.alarms, analysis::Change::missing, &analysis::CaseComparison::change));
  return fmt::format(
      "{} new, {} undecided and {} missing, of {}.",
      gate.alarms.size() - new_and_missing + gate.steps.size() + gate.new_failures.size(),
      comparison.count(analysis::Change::inconclusive), comparison.count(analysis::Change::missing),
      counted(comparison.cases.size(), "result"));
}

Document gate_remarks(const analysis::Gate& gate) {
  constexpr std::size_t most_named = 12;
  Document document;
  std::set<std::string> gone;
  for (const Series& series : gate.vanished) gone.insert(series.case_id);
  if (!gone.empty())
    document.line("Vanished since the last such run: " + first_few(gone, most_named) + ".",
                  Tone::warning);
  for (const analysis::BuildTimes& times : slower_builds(gate)) {
    document.line(fmt::format("Builds on {} are slower: {} times as long for a typical case, and "
                              "{} in all, against {}. That fails no night.",
                              times.driver, format_number(times.estimate.ratio),
                              format_duration(times.b_ns), format_duration(times.a_ns)),
                  Tone::warning);
  }
  if (!gate.least_visible.empty()) document.line(visibility_line(gate), Tone::faint);
  return document;
}

Document gate_document(const analysis::Gate& gate, std::span<const Run> runs, bool all) {
  const analysis::SideComparison& comparison = gate.comparison;
  Document page;
  page.line({gate_headline(gate)});
  page.line(gate_counts(gate));
  page.line(
      comparison.a.runs.empty()
          ? fmt::format("There is no earlier run to compare with: {}.", tally(comparison.cases))
          : fmt::format("This run (B) against {} (A): {}.",
                        counted(comparison.a.runs.size(), "earlier run"), tally(comparison.cases)));

  std::vector<analysis::CaseComparison> shown;
  for (const auto* list : {&gate.alarms, &gate.new_failures, &gate.undecided})
    shown.insert(shown.end(), list->begin(), list->end());
  std::ranges::copy_if(
      comparison.cases, std::back_inserter(shown),
      [](const analysis::CaseComparison& one) { return tone_of(one.change) == Tone::good; });
  print_cases(page, all ? comparison.cases : shown, true);
  const auto known =
      static_cast<std::size_t>(std::ranges::count_if(comparison.cases, analysis::is_regression,
                                                     &analysis::CaseComparison::change)) -
      gate.alarms.size();
  if (known > 0 && !all) {
    page.line(fmt::format("Not listed: {} that the settings expect or a gate has reported. --all "
                          "lists every case.",
                          counted(known, "regression")),
              Tone::faint);
  }
  print_steps(page, gate.steps, runs);
  page.append(fixed_document(gate.fixed));
  print_context(page, comparison);
  page.append(gate_remarks(gate));
  return page;
}

}  // namespace clbench::report
