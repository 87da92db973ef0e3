#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/verdicts/footnotes.hpp"
#include "results/report/views/wording.hpp"

namespace clbench::report {
namespace {

constexpr std::size_t explanation_width = 100;
/// A table that is longer than about a screen keeps only the rows in which something was found.
constexpr std::size_t most_quiet_rows = 40;

bool concerns_time(const analysis::CaseComparison& one) {
  return one.estimate || one.change == analysis::Change::incomparable;
}

bool is_quiet(const analysis::CaseComparison& one) {
  const bool troubled = one.b && (is_failure(one.b->status) || one.b->status == Status::unchecked);
  return one.unreported || (one.change >= analysis::Change::added && !troubled);
}

/// Names a row's driver, and its device too where the driver has several.
class Places {
 public:
  explicit Places(const std::vector<analysis::CaseComparison>& cases) {
    for (const analysis::CaseComparison& one : cases) devices_[one.driver].insert(one.device.index);
  }

  std::string of(const std::string& driver, const Device& device) const {
    return devices_.at(driver).size() > 1 ? fmt::format("{} #{}", driver, device.index) : driver;
  }

 private:
  std::map<std::string, std::set<int>> devices_;
};

std::string status_and_signature(const std::optional<analysis::SideResult>& outcome) {
  if (!outcome) return "-";
  return fmt::format("{}{}{}", name_of(outcome->status), outcome->signature.empty() ? "" : " ",
                     outcome->signature);
}

std::string time_cell(const std::optional<analysis::SideResult>& outcome) {
  const std::optional<double> ns = outcome ? outcome->compared_ns() : std::nullopt;
  return ns ? format_duration(*ns) : "";
}

std::string side_in_words(std::string_view letter, const analysis::SideSummary& side) {
  if (side.runs.size() == 1) {
    return fmt::format("{}: {}, from {} of {}", letter, side.name, run_title(side.runs.front()),
                       format_moment(side.runs.front().started));
  }
  return fmt::format("{}: {}, from {} runs, {} to {}", letter, side.name, side.runs.size(),
                     format_date(side.runs.front().started), format_date(side.runs.back().started));
}

void print_averages(Document& page, const analysis::SideComparison& comparison) {
  const Places places(comparison.cases);
  Table families({{"family"}, {"driver"}, {"cases", Align::right}, {"B/A", Align::right}});
  for (const analysis::FamilyMean& mean : comparison.families) {
    families.add_row({mean.family, places.of(mean.driver, mean.device), std::to_string(mean.cases),
                      ratio_cell(mean.ratio)});
  }
  page.table(std::move(families), "Geometric mean of each family");

  Table builds({{"verdict"},
                {"driver"},
                {"builds", Align::right},
                {"A in all", Align::right},
                {"B in all", Align::right},
                {"typical B/A", Align::right},
                {"interval"}});
  for (const analysis::BuildTimes& times : comparison.builds) {
    builds.add_row({change_in_words(times.change), places.of(times.driver, times.device),
                    std::to_string(times.cases), format_duration(times.a_ns),
                    format_duration(times.b_ns), ratio_cell(times.estimate.ratio),
                    interval_cell(times.estimate)});
  }
  page.table(std::move(builds), "Build time from an empty cache (it never fails the command)");
}

}  // namespace

std::string ratio_cell(double ratio) {
  return ratio < 0.1 ? format_number(ratio) : fmt::format("{:.3f}", ratio);
}

std::string interval_cell(const stats::Estimate& estimate) {
  return estimate.bounded()
             ? fmt::format("{} to {}", ratio_cell(estimate.low), ratio_cell(estimate.high))
             : "unknown";
}

std::string change_in_words(analysis::Change change) {
  return change == analysis::Change::inconclusive ? "undecided" : with_spaces(name_of(change));
}

Tone tone_of(analysis::Change change) {
  if (analysis::is_regression(change)) return Tone::bad;
  if (change == analysis::Change::fixed || change == analysis::Change::faster ||
      change == analysis::Change::checked)
    return Tone::good;
  const bool needs_a_look = change == analysis::Change::still_failing ||
                            change == analysis::Change::unchecked ||
                            change == analysis::Change::finding_differs;
  return needs_a_look ? Tone::warning : Tone::plain;
}

Cell verdict_cell(const analysis::CaseComparison& one) {
  const bool still_differs =
      one.change == analysis::Change::still_failing && one.a && one.a->status == Status::differs;
  const std::string words = still_differs ? "still differs" : change_in_words(one.change);
  if (one.expected) return {words + " (expected)", Tone::warning};
  if (one.flaky) return {"flaky (known)", Tone::warning};
  if (one.known) return {words + " (known)", Tone::warning};
  if (one.change == analysis::Change::added && one.b && one.b->status != Status::pass &&
      one.b->status != Status::skip)
    return {"added: " + with_spaces(name_of(one.b->status)), tone_of(one.b->status)};
  return {words, tone_of(one.change)};
}

std::string tally(const std::vector<analysis::CaseComparison>& cases) {
  std::map<analysis::Change, std::size_t> counts;
  std::size_t flaky = 0;
  for (const analysis::CaseComparison& one : cases) ++(one.flaky ? flaky : counts[one.change]);
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [change, count] : counts)
    parts.push_back(fmt::format("{} {}", count, change_in_words(change)));
  if (flaky > 0) parts.push_back(fmt::format("{} flaky", flaky));
  return fmt::format("{}", fmt::join(parts, ", "));
}

void print_cases(Document& page, const std::vector<analysis::CaseComparison>& cases, bool all) {
  const Places places(cases);
  Table statuses({{"change"}, {"case"}, {"driver"}, {"A"}, {"B"}, {"detail"}});
  Table times({{"verdict"},
               {"case"},
               {"driver"},
               {"A", Align::right},
               {"B", Align::right},
               {"B/A", Align::right},
               {"interval"},
               {"note"}});
  const auto untimed_and_same = [](const analysis::CaseComparison& one) {
    return one.change == analysis::Change::same && !one.estimate;
  };
  const auto quiet_rows = std::ranges::count_if(cases, [&](const analysis::CaseComparison& one) {
    return is_quiet(one) && !untimed_and_same(one);
  });
  const bool fold = !all && static_cast<std::size_t>(quiet_rows) > most_quiet_rows;
  Footnotes notes;
  std::vector<analysis::CaseComparison> left_out;
  for (const analysis::CaseComparison& one : cases) {
    const std::string place = places.of(one.driver, one.device);
    if ((fold && is_quiet(one)) || (!all && untimed_and_same(one))) {
      left_out.push_back({.change = one.change});
    } else if (concerns_time(one)) {
      times.add_row({verdict_cell(one), one.case_id, place, time_cell(one.a), time_cell(one.b),
                     one.estimate ? ratio_cell(one.estimate->ratio) : "",
                     one.estimate ? interval_cell(*one.estimate) : "",
                     notes.mark(one.explanation)});
    } else {
      statuses.add_row({verdict_cell(one), one.case_id, place, status_and_signature(one.a),
                        status_and_signature(one.b), abridged(one.explanation, explanation_width)});
    }
  }
  page.table(std::move(statuses), "Correctness");
  page.table(std::move(times), "Speed (B/A is B's time over A's: above 1 is slower)");
  notes.add_to(page);
  if (!left_out.empty())
    page.line(fmt::format("Not listed: {}. --all lists every case.", tally(left_out)), Tone::faint);
}

void print_context(Document& page, const analysis::SideComparison& comparison) {
  constexpr std::size_t value_width = 60;
  Table differences({{"what"}, {"driver"}, {"A"}, {"B"}});
  const auto shown = [](const std::string& value) {
    return value.empty() ? "-" : abridged(value, value_width);
  };
  for (const analysis::Difference& one : comparison.differences)
    differences.add_row({one.what, one.driver, shown(one.a), shown(one.b)});
  page.table(std::move(differences), "What else differs");

  for (const std::string& warning : comparison.warnings)
    page.line("Warning: " + warning, Tone::warning);
}

void print_comparison(Document& page, const analysis::SideComparison& comparison, bool all) {
  page.line(side_in_words("A", comparison.a));
  page.line(side_in_words("B", comparison.b));
  if (!comparison.families.empty()) {
    page.line(fmt::format("{} Changes under {:g}% count as the same.",
                          comparison.paired ? "The two were timed side by side."
                                            : "Separate runs show only large changes; A and B are "
                                              "the times of their faster rounds.",
                          100 * comparison.threshold));
    page.line(
        fmt::format("The chance that any case's interval misses its true ratio is set at {:g}%.",
                    100 * stats::false_alarm_budget));
  }
  print_cases(page, comparison.cases, all);
  print_averages(page, comparison);
  print_context(page, comparison);
  page.line(
      fmt::format("{}: {}.", comparison.regressed() ? "B has regressions" : "No regression found",
                  tally(comparison.cases)),
      comparison.regressed()                              ? Tone::bad
      : comparison.count(analysis::Change::unchecked) > 0 ? Tone::warning
                                                          : Tone::good);
}

}  // namespace clbench::report
