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

/// The builds that got slower. A single build has no interval, so a doubled time counts too.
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
      worst == 0   ? "no slowdown"
      : worst >= 3 ? fmt::format("only a slowdown of about {:.0f} times or more", worst)
                   : fmt::format("only a slowdown of about {:.0f}% or more", 100 * (worst - 1)),
      first_few(drivers, 3));
}

std::size_t slower_than_baseline(const analysis::Gate& gate, bool first) {
  return static_cast<std::size_t>(std::ranges::count_if(
      gate.ratios,
      [&](const analysis::BaselineRatio& one) { return one.slower && one.first == first; }));
}

/// The tests that a failed program did not report raise no alarms of their own. They are counted
/// with the alarms all the same, so that there is one number of missing results.
std::vector<analysis::CaseComparison> alarms_with_all_missing(const analysis::Gate& gate) {
  const auto is_missing = [](const analysis::CaseComparison& one) {
    return one.change == analysis::Change::missing;
  };
  std::vector<analysis::CaseComparison> alarms = gate.alarms;
  if (alarms.empty()) return alarms;
  std::erase_if(alarms, is_missing);
  std::ranges::copy_if(gate.comparison.cases, std::back_inserter(alarms), is_missing);
  return alarms;
}

/// What is wrong in the run, though it is no news.
std::string known_trouble(const analysis::Gate& gate) {
  std::vector<std::string> parts;
  const auto add = [&](std::size_t count, std::string_view words) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, words));
  };
  add(gate.still_failing, "still failing");
  add(gate.flaky.size(), "flaky");
  add(slower_than_baseline(gate, false), "slower than a baseline");
  add(gate.unchecked, "unchecked");
  return fmt::format("{}", fmt::join(parts, ", "));
}

void add_ratios(Document& document, const analysis::Gate& gate, bool first, std::size_t most_rows) {
  Table table({{"case"},
               {"driver"},
               {"baseline"},
               {"time over the baseline's", Align::right},
               {"interval"}});
  std::size_t count = 0;
  for (const analysis::BaselineRatio& one : gate.ratios) {
    if (one.first != first || ++count > most_rows) continue;
    table.add_row({linked(one.case_id, result_link(one.case_id, one.driver, one.device)),
                   driver_and_device(one.driver, one.device),
                   one.baseline,
                   {ratio_cell(one.estimate.ratio), one.slower ? Tone::warning : Tone::plain},
                   interval_cell(one.estimate)});
  }
  document.table(
      std::move(table),
      first ? "Timed beside a baseline for the first time: later nights are held to these ratios"
            : "Slower than the baseline");
  if (count > most_rows)
    document.line({linked(fmt::format("and {} more, with smaller ratios", count - most_rows),
                          "compare.html?words=side-by-side")});
}

}  // namespace

Cell gate_headline(const analysis::Gate& gate) {
  std::vector<std::string> news;
  const auto add = [&](std::size_t count, std::string_view noun) {
    if (count > 0) news.push_back(counted(count, noun));
  };
  for (const auto& entry : gate.unloaded_drivers) news.push_back(entry.first + " did not load");
  std::vector<std::string> untested = gate.untested;
  std::erase_if(untested,
                [&](const std::string& name) { return gate.unloaded_drivers.contains(name); });
  if (!untested.empty())
    news.push_back(fmt::format("nothing was tested on {}", fmt::join(untested, ", ")));
  if (const auto alarms = alarms_with_all_missing(gate); !alarms.empty())
    news.push_back(tally(alarms));
  add(gate.steps.size(), "lasting slowdown");
  add(gate.new_failures.size(), "new failure");
  add(gate.undecided.size(), "undecided slowdown");
  if (const std::size_t count = slower_than_baseline(gate, true); count > 0)
    news.push_back(fmt::format("{} slower than a baseline from the start", counted(count, "case")));
  add(gate.newly_unchecked.size(), "newly unchecked result");
  add(count_of_cases(gate.vanished), "vanished case");
  if (!slower_builds(gate).empty()) news.emplace_back("slower builds");

  const std::string run = run_title(gate.comparison.b.runs.front());
  if (news.empty()) {
    const std::string known = known_trouble(gate);
    if (known.empty()) return {fmt::format("Nothing new to act on in {}.", run), Tone::good};
    return {fmt::format("Nothing new to act on in {}. Known: {}.", run, known), Tone::warning};
  }
  if (gate.passed())
    return {fmt::format("The gate passes, but look at {}: {}.", run, fmt::join(news, ", ")),
            Tone::warning};
  return {fmt::format("New in {}: {}.", run, fmt::join(news, ", ")), Tone::bad};
}

Document::Line gate_counts(const analysis::Gate& gate) {
  const analysis::SideComparison& comparison = gate.comparison;
  const auto new_and_missing = static_cast<std::size_t>(std::ranges::count(
      gate.alarms, analysis::Change::missing, &analysis::CaseComparison::change));
  const auto count = [](std::size_t number, std::string_view word, const char* link) {
    return linked(fmt::format("{} {}", number, word), number > 0 ? link : "");
  };
  return {count(gate.alarms.size() - new_and_missing + gate.steps.size() + gate.new_failures.size(),
                "new", "index.html#new"),
          ", ",
          count(comparison.count(analysis::Change::inconclusive), "undecided",
                "compare.html?words=recent-runs+undecided"),
          " and ",
          count(comparison.count(analysis::Change::missing), "missing", "index.html#missing"),
          fmt::format(", of {}.", counted(comparison.cases.size(), "result"))};
}

Document unloaded_drivers_document(const analysis::Gate& gate) {
  Document document;
  for (const auto& [driver, reason] : gate.unloaded_drivers)
    document.line({{driver + " did not load: ", Tone::bad}, reason});
  return document;
}

Document baseline_ratios_document(const analysis::Gate& gate, std::size_t most_rows) {
  Document document;
  add_ratios(document, gate, true, most_rows);
  add_ratios(document, gate, false, most_rows);
  return document;
}

std::string earlier_runs_in_words(const analysis::Gate& gate, std::span<const Run> runs) {
  const analysis::SideComparison& comparison = gate.comparison;
  if (!comparison.a.runs.empty())
    return "against " + counted(comparison.a.runs.size(), "earlier run");
  if (comparison.count(analysis::Change::missing) == comparison.cases.size())
    return "it has no result to compare";
  const bool any_earlier = std::ranges::any_of(runs, [&](const Run& run) {
    return !run.excluded && run.started < comparison.b.runs.front().started;
  });
  return any_earlier ? "no earlier run has these cases on these devices"
                     : "there is no earlier run to compare with";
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
  page.append(unloaded_drivers_document(gate));
  page.line(fmt::format(fmt::runtime(comparison.a.runs.empty() ? "In this run (B), {1}; {0}."
                                                               : "This run (B) {0} (A): {1}."),
                        earlier_runs_in_words(gate, runs), tally(comparison.cases)));

  std::vector<analysis::CaseComparison> shown;
  for (const auto* list :
       {&gate.alarms, &gate.new_failures, &gate.undecided, &gate.newly_unchecked, &gate.flaky})
    shown.insert(shown.end(), list->begin(), list->end());
  std::ranges::copy_if(comparison.cases, std::back_inserter(shown),
                       [](const analysis::CaseComparison& one) {
                         return (tone_of(one.change) == Tone::good && !one.flaky) ||
                                one.change == analysis::Change::finding_differs;
                       });
  print_cases(page, all ? comparison.cases : shown, true);
  const auto known = static_cast<std::size_t>(
      std::ranges::count_if(comparison.cases, [](const analysis::CaseComparison& one) {
        return analysis::is_regression(one.change) && (one.expected || (one.known && !one.flaky));
      }));
  if (known > 0 && !all) {
    page.line(fmt::format("Not listed: {} that the settings expect or a gate has reported. --all "
                          "lists every case.",
                          counted(known, "regression")),
              Tone::faint);
  }
  constexpr std::size_t most_ratios = 20;
  page.append(baseline_ratios_document(gate, all ? gate.ratios.size() : most_ratios));
  print_steps(page, gate.steps, runs);
  page.append(fixed_document(gate.fixed));
  print_context(page, comparison);
  page.append(gate_remarks(gate));
  return page;
}

}  // namespace clbench::report
