#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/verdicts/footnotes.hpp"

namespace clbench::report {
namespace {

std::string causes_in_words(const analysis::HistoryStep& step) {
  constexpr double notable_host_change = 0.05;
  constexpr std::size_t value_width = 40;
  const auto shown = [](const std::string& value) {
    return value.empty() ? "none" : abridged(value, value_width);
  };
  std::string words;
  for (const analysis::Difference& cause : step.causes) {
    words += fmt::format("{}{}: {} -> {}", words.empty() ? "" : "; ", cause.what, shown(cause.a),
                         shown(cause.b));
  }
  if (std::abs(std::log(step.yardstick_ratio)) > notable_host_change) {
    words += fmt::format("{}the host itself took {:.1f} times as long", words.empty() ? "" : "; ",
                         step.yardstick_ratio);
  }
  if (words.empty()) words = "nothing that clbench records";
  return step.baseline.empty() ? words
                               : fmt::format("{} (measured against {})", words, step.baseline);
}

}  // namespace

void print_steps(Document& page, const std::vector<analysis::HistoryStep>& steps,
                 std::span<const Run> runs) {
  std::map<RunId, std::vector<const analysis::HistoryStep*>> by_run;
  for (const analysis::HistoryStep& step : steps) by_run[step.first].push_back(&step);
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    Table table({{"step"},
                 {"case"},
                 {"driver"},
                 {"before", Align::right},
                 {"after", Align::right},
                 {"ratio", Align::right},
                 {"what changed"}});
    Footnotes causes;
    for (const analysis::HistoryStep* step : by_run[run->id]) {
      const bool timed = step->before_ns > 0;
      table.add_row(
          {{change_in_words(step->change), tone_of(step->change)},
           step->case_id,
           step->device.index == 0 ? step->driver
                                   : fmt::format("{} #{}", step->driver, step->device.index),
           timed ? format_duration(step->before_ns) : std::string(name_of(step->status_before)),
           timed ? format_duration(step->after_ns) : std::string(name_of(step->status_after)),
           timed ? format_number(step->after_ns / step->before_ns) : "",
           causes.mark(causes_in_words(*step))});
    }
    page.table(std::move(table),
               fmt::format("Since {} of {}", run_title(*run), format_moment(run->started)));
    causes.add_to(page);
  }
}

}  // namespace clbench::report
