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
  if (const auto ns = outcome->compared_ns()) return format_duration(*ns);
  if (outcome->signature.empty()) return name_of(outcome->status);
  return linked(fmt::format("{} {}", name_of(outcome->status), outcome->signature),
                signature_page(outcome->signature));
}

std::string driver_and_device(const std::string& driver, const Device& device) {
  return device.index == 0 ? driver : fmt::format("{} {} {}", driver, device.type, device.index);
}

}  // namespace

Html changes_table(std::span<const analysis::CaseComparison> cases, double threshold) {
  Table table({{"change"},
               {"case"},
               {"driver"},
               {"before"},
               {"after"},
               {"time ratio", Align::right},
               {"interval"}});
  std::vector<Html> notes;
  for (const analysis::CaseComparison& row : cases) {
    const stats::Estimate estimate = row.estimate.value_or(stats::Estimate{});
    table.add_row(
        {verdict_cell(row), linked(row.case_id, result_link(row.case_id, row.driver, row.device)),
         driver_and_device(row.driver, row.device), outcome_cell(row.a), outcome_cell(row.b),
         row.estimate ? fmt::format("{:.3f}", estimate.ratio) : "",
         estimate.bounded() ? fmt::format("{:.3f} to {:.3f}", estimate.low, estimate.high) : ""});
    const std::string why = row.explanation.empty() && row.b ? row.b->detail : row.explanation;
    notes.push_back(estimate.bounded()
                        ? Html{fmt::format(R"(<span title="{}">{}</span>)", html_text(why),
                                           interval_bar(estimate, threshold).markup)}
                        : html_of(Cell(abridged(why, 100), Tone::faint)));
  }
  return html_of(table, notes);
}

std::string step_in_words(const analysis::HistoryStep& step) {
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

}  // namespace clbench::report
