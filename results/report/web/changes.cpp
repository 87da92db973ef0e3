#include <fmt/format.h>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/chart.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

Cell outcome_cell(const std::optional<analysis::SideResult>& outcome) {
  if (!outcome) return {"none", Tone::faint};
  if (const auto ns = outcome->compared_ns())
    return format_duration(*ns) + clock_mark(outcome->clock);
  if (outcome->signature.empty()) return name_of(outcome->status);
  return linked(fmt::format("{} {}", name_of(outcome->status), outcome->signature),
                signature_page(outcome->signature));
}

std::string driver_and_device(const std::string& driver, const Device& device) {
  return device.index == 0 ? driver : fmt::format("{} {} {}", driver, device.type, device.index);
}

Cell change_cell(const analysis::CaseComparison& row) {
  const bool fails =
      row.change == analysis::Change::added && is_failure(row.b->status) && !row.expected;
  return fails ? Cell("added, and fails", Tone::bad) : verdict_cell(row);
}

/// One driver cannot break or fix what another does.
Cell rivalry_cell(const analysis::CaseComparison& row, const Rivals& rivals) {
  using enum analysis::Change;
  Cell cell = verdict_cell(row);
  if (row.change == broke)
    cell.text =
        fmt::format("only {} {}", rivals.b, row.b->status == Status::skip ? "skips" : "fails");
  if (row.change == fixed)
    cell.text =
        fmt::format("only {} {}", rivals.a, row.a->status == Status::skip ? "skips" : "fails");
  if (row.change == still_failing) cell.text = "neither passes";
  if (row.change == fails_differently) cell.text = "both fail, differently";
  if (row.change == added) cell.text = fmt::format("only {} ran", rivals.b);
  if (row.expected && !cell.text.ends_with(')')) cell.text += " (expected)";
  return cell;
}

}  // namespace

Html changes_table(std::span<const analysis::CaseComparison> cases, double threshold,
                   const std::optional<Rivals>& rivals) {
  Table table({{"change"},
               {"case"},
               {"driver"},
               {rivals ? rivals->a : "before"},
               {rivals ? rivals->b : "after"},
               {"time ratio", Align::right},
               {"interval"}});
  std::vector<Html> notes;
  for (const analysis::CaseComparison& row : cases) {
    const stats::Estimate estimate = row.estimate.value_or(stats::Estimate{});
    table.add_row(
        {rivals ? rivalry_cell(row, *rivals) : change_cell(row),
         linked(row.case_id, result_link(row.case_id, row.driver, row.device)),
         rivals && row.device.index == 0 ? "" : driver_and_device(row.driver, row.device),
         outcome_cell(row.a), outcome_cell(row.b),
         row.estimate ? fmt::format("{:.3f}", estimate.ratio) : "",
         estimate.bounded() ? fmt::format("{:.3f} to {:.3f}", estimate.low, estimate.high) : ""});
    const std::string why = row.explanation.empty() && row.b ? row.b->detail : row.explanation;
    const std::string bar = estimate.bounded() ? interval_bar(estimate, threshold).markup : "";
    // A note on a time is mostly the same in every row.
    notes.push_back(
        {row.estimate && !why.empty()
             ? fmt::format("{}<details><summary>why</summary>{}</details>", bar, html_text(why))
             : bar + html_of(Cell(abridged(why, 300), Tone::faint)).markup});
  }
  return html_of(table, notes);
}

std::string step_in_words(const analysis::HistoryStep& step) {
  if (!step.baseline.empty())
    return fmt::format("{:+.0f}% against {}", 100 * (step.after_ns / step.before_ns - 1),
                       step.baseline);
  if (step.before_ns > 0) {
    return fmt::format("{} to {} ({:+.0f}%)", format_duration(step.before_ns),
                       format_duration(step.after_ns), 100 * (step.after_ns / step.before_ns - 1));
  }
  return fmt::format("{} to {}", name_of(step.status_before), name_of(step.status_after));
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
    table.add_row({{name_of(step.change), tone_of(step.change)},
                   linked(step.case_id, result_link(step.case_id, step.driver, step.device)),
                   driver_and_device(step.driver, step.device),
                   step_in_words(step),
                   fmt::format("{}, {}", format_date(first.started), run_title(first)),
                   abridged(causes, 200)});
  }
  return table;
}

Cell marked_status(const Site& site, const JudgedResult& row) {
  const Result& result = row.result;
  if (result.status == Status::pass && !result.detail.empty())
    return {"pass (finding)", Tone::warning};
  Cell cell = status_cell(row);
  if (row.unexpected() && !site.earlier_runs.contains(result.key))
    cell.text += site.news.contains(series_of(result)) ? " (new)" : " (known)";
  return cell;
}

std::string clock_mark(Clock clock) {
  return clock == Clock::event ? "" : fmt::format(" ({} clock)", name_of(clock));
}

}  // namespace clbench::report
