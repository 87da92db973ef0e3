#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/chart.hpp"
#include "results/report/web/local_paths.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

Cell outcome_cell(const std::optional<analysis::SideResult>& outcome) {
  if (!outcome) return {"no result", Tone::faint};
  const std::string status = with_spaces(name_of(outcome->status));
  if (outcome->signature.empty()) return status;
  return linked(fmt::format("{} {}", status, outcome->signature),
                signature_page(outcome->signature));
}

/// A time, and which of a result's times it is.
struct LabelledTime {
  double ns = 0;
  std::string label;
};

/// The two times of a row that has a ratio. The second over the first is that ratio.
std::pair<LabelledTime, LabelledTime> compared_times(const analysis::CaseComparison& row) {
  const double second = row.b->compared_ns().value_or(0);
  const double first = second / row.estimate->ratio;
  if (row.b->level_ns) return {{first, "faster rounds"}, {second, "faster rounds"}};
  return {{first, row.reason == analysis::Reason::baseline ? "at the accepted ratio"
                                                           : "at the ratio of the turns"},
          {second, "median"}};
}

/// One driver cannot break or fix what another does.
Cell difference_cell(const analysis::CaseComparison& row, const DriverPair& drivers) {
  using enum analysis::Change;
  Cell cell = verdict_cell(row);
  const auto only = [](const std::string& driver, Status status) {
    return fmt::format("only {} {}", driver,
                       status == Status::skip      ? "skips"
                       : status == Status::differs ? "differs"
                                                   : "fails");
  };
  if (row.change == broke) cell.text = only(drivers.b, row.b->status);
  if (row.change == fixed) cell = {only(drivers.a, row.a->status), Tone::warning};
  if (row.change == checked) cell = {fmt::format("unchecked on {}", drivers.a), Tone::warning};
  if (row.change == still_failing)
    cell.text = row.b->status == Status::differs ? "differs" : "neither passes";
  if (row.change == fails_differently) cell.text = "both fail, differently";
  if (row.change == added) cell.text = fmt::format("only {} ran", drivers.b);
  if (row.expected && !cell.text.ends_with(')')) cell.text += " (expected)";
  return cell;
}

}  // namespace

double scale_end_for(std::span<const analysis::CaseComparison> cases, double threshold) {
  constexpr double least = 1.25;
  constexpr double most = 8;
  double reach = 1 + threshold;
  for (const analysis::CaseComparison& row : cases) {
    if (row.estimate && row.estimate->bounded())
      reach = std::max({reach, row.estimate->ratio, 1 / row.estimate->ratio});
  }
  reach *= 1.1;  // The largest ratio needs some room for its interval.
  return reach <= least ? least : std::min(most, std::exp2(std::ceil(std::log2(reach))));
}

Html changes_table(std::span<const analysis::CaseComparison> cases, double threshold,
                   double scale_end, const std::optional<DriverPair>& drivers) {
  enum : std::size_t { case_column = 1, first_column = 3, second_column, ratio_column };
  // The ratio and the reason share a column, so that a narrow window has room for both.
  const bool any_ratio = std::ranges::any_of(
      cases, [](const analysis::CaseComparison& row) { return row.estimate.has_value(); });
  const std::string ratio_heading =
      drivers ? fmt::format("{} over {}", drivers->b, drivers->a) : "now over before";
  Table table({{"change"},
               {"case"},
               {drivers ? "device" : "driver"},
               {drivers ? drivers->a : "before"},
               {drivers ? drivers->b : "now"},
               {any_ratio ? ratio_heading + ", and why" : "why"}});
  CellAdditions additions;
  for (const analysis::CaseComparison& row : cases) {
    const std::size_t line = table.rows().size();
    const std::string why = row.explanation.empty() && row.b ? row.b->detail : row.explanation;
    std::vector<Cell> cells = {
        drivers ? difference_cell(row, *drivers) : verdict_cell(row),
        linked(row.case_id, result_link(row.case_id, row.driver, row.device)),
        drivers && row.device.index == 0 ? "" : driver_and_device(row.driver, row.device),
        outcome_cell(row.a),
        outcome_cell(row.b),
        {row.change == analysis::Change::same && row.estimate
             ? ""
             : abridged(without_local_paths(why), 300),
         Tone::faint}};
    additions[{line, case_column}] =
        search_terms(drivers ? std::vector<std::string>{"side-by-side", drivers->a, drivers->b}
                             : std::vector<std::string>{"recent-runs", row.driver});
    if (row.estimate) {
      const auto [first, second] = compared_times(row);
      cells[first_column] = format_duration(first.ns);
      additions[{line, first_column}] = small_print(first.label + clock_mark(row.a->clock));
      cells[second_column] = format_duration(second.ns);
      additions[{line, second_column}] = small_print(second.label + clock_mark(row.b->clock));
      const Html reason = small_print(cells[ratio_column]);
      cells[ratio_column] = ratio_cell(row.estimate->ratio);
      if (row.estimate->bounded()) {
        cells[ratio_column].text += fmt::format(" ({})", interval_cell(*row.estimate));
        additions[{line, ratio_column}] = interval_bar(*row.estimate, threshold, scale_end);
      }
      additions[{line, ratio_column}].markup += reason.markup;
    }
    table.add_row(std::move(cells));
  }
  return html_of(table, additions);
}

std::string step_in_words(const analysis::HistoryStep& step) {
  if (!step.baseline.empty())
    return fmt::format("{:+.0f}% against {}", 100 * (step.after_ns / step.before_ns - 1),
                       step.baseline);
  if (step.before_ns > 0) {
    return fmt::format("{} to {} ({:+.0f}%)", format_duration(step.before_ns),
                       format_duration(step.after_ns), 100 * (step.after_ns / step.before_ns - 1));
  }
  return with_spaces(
      fmt::format("{} to {}", name_of(step.status_before), name_of(step.status_after)));
}

Table steps_table(const Site& site, std::span<const analysis::HistoryStep> steps) {
  Table table({{"change"}, {"case"}, {"driver"}, {"step"}, {"since"}, {"what else changed there"}});
  for (const analysis::HistoryStep& step : steps) {
    std::string causes;
    for (const analysis::Difference& cause : step.causes) {
      causes +=
          fmt::format("{}{}: {} to {}", causes.empty() ? "" : "; ", cause.what, cause.a, cause.b);
    }
    const Run& first = site.run(step.first);
    table.add_row({{change_in_words(step.change), tone_of(step.change)},
                   linked(step.case_id, result_link(step.case_id, step.driver, step.device)),
                   driver_and_device(step.driver, step.device),
                   step_in_words(step),
                   fmt::format("{}, {}", format_date(first.started), run_title(first)),
                   abridged(without_local_paths(causes), 200)});
  }
  return table;
}

}  // namespace clbench::report
