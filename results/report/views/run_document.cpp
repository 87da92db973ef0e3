#include "results/report/views/run_document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/views/evidence.hpp"
#include "results/report/views/portability.hpp"
#include "results/report/views/wording.hpp"

namespace clbench::report {
namespace {

using DeviceRows = std::vector<const JudgedResult*>;

constexpr std::size_t detail_width = 120;

bool has_own_table(const Result& result) {
  return family_for(result.case_id).layout == FamilyLayout::findings;
}

/// Of a suite's tests, which have no times, only the failures are news.
bool is_quiet_test(const JudgedResult* row) {
  const Result& result = row->result;
  return family_for(result.case_id).has_parts && result.parameters.empty() && !result.timing &&
         !is_failure(result.status);
}

void add_device_results(Document& document, const DeviceRows& rows) {
  std::set<Clock> clocks;
  for (const JudgedResult* row : rows) {
    if (row->result.timing) clocks.insert(row->result.timing->clock);
  }
  Table table({{"case"},
               {"status"},
               {"time", Align::right},
               {"clock"},
               {"GB/s", Align::right},
               {"GFLOP/s", Align::right},
               {"build", Align::right},
               {"referee"},
               {"signature"},
               {"detail"}});
  constexpr std::size_t most_quiet_tests = 100;
  const auto quiet_tests = static_cast<std::size_t>(std::ranges::count_if(rows, is_quiet_test));
  const bool fold = quiet_tests > most_quiet_tests;
  for (const JudgedResult* row : rows) {
    const Result& result = row->result;
    if (has_own_table(result) || (fold && is_quiet_test(row))) continue;
    const std::optional<double> ns = median_ns(result);
    const Work work = ns ? result.timing->work : Work{};
    table.add_row({result.case_id, status_cell(*row), ns ? format_duration(*ns) : "",
                   ns && clocks.size() > 1 ? name_of(result.timing->clock) : "",
                   format_rate(work.bytes, ns.value_or(0)), format_rate(work.flops, ns.value_or(0)),
                   result.build_ns ? format_duration(*result.build_ns) : "", referee_of(result),
                   row->signature ? row->signature->id : "",
                   abridged(result.detail, detail_width)});
  }
  const Target& target = *rows.front()->result.target;
  std::string heading =
      fmt::format("{}, on {}", build_in_words(target.driver), device_in_words(target.device));
  if (clocks.size() == 1) heading += fmt::format(", timed by {}", clock_in_words(*clocks.begin()));
  document.table(std::move(table), heading);
  if (fold)
    document.line(
        fmt::format("Not listed: {} tests that passed or were skipped. --format json lists them.",
                    quiet_tests),
        Tone::faint);
}

void add_signatures(Document& document, const RunSummary& summary) {
  std::map<std::string, DeviceRows> by_id;
  for (const JudgedResult& row : summary.results) {
    for (const signatures::Signature& signature : row.signatures)
      by_id[signature.id].push_back(&row);
  }
  Table table({{"signature"}, {"results", Align::right}, {"drivers"}, {"title"}, {"expected"}});
  for (const auto& [id, rows] : by_id) {
    std::set<std::string> drivers;
    for (const JudgedResult* row : rows) drivers.insert(row->result.target->driver.name);
    const bool known = std::ranges::none_of(rows, &JudgedResult::unexpected);
    const Expectation entry = rows.front()->expected.value_or(Expectation{});
    const std::string& title =
        std::ranges::find(rows.front()->signatures, id, &signatures::Signature::id)->title;
    // `bench crashes --format expect` gives the title as the reason.
    const std::string reason = entry.reason == title ? "" : entry.reason + " ";
    table.add_row({linked({id, known ? Tone::warning : Tone::bad}, signature_page(id)),
                   std::to_string(rows.size()), first_few(drivers, 3),
                   abridged(title, detail_width),
                   known ? fmt::format("yes {}{}", reason, entry.link) : ""});
  }
  document.table(std::move(table), "Failures");
}

/// A table has no room for the lines of source that the referee quotes.
void add_referee_details(Document& document, const RunSummary& summary) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> drivers;
  for (const JudgedResult& row : summary.results) {
    const Result& result = row.result;
    if (!referee_of(result).empty() && result.status != Status::skip &&
        result.detail.size() > detail_width)
      drivers[{result.case_id, result.detail}].insert(result.target->driver.name);
  }
  if (drivers.empty()) return;
  document.heading("Details");
  for (const auto& [finding, names] : drivers)
    document.line(fmt::format("- {} on {}: {}", finding.first, fmt::join(names, ", "),
                              abridged(finding.second, 1000)));
  document.line("`bench show FILE --source CASE` prints a launch's source.", Tone::faint);
}

void add_batch_failures(Document& document, const RunSummary& summary) {
  for (const JudgedResult& row : summary.results) {
    const Result& result = row.result;
    if (!result.batch_failure) continue;
    const BatchFailure& batch = *result.batch_failure;
    document.heading(fmt::format("{} on {} failed beside other cases, and not alone",
                                 result.case_id, result.target->driver.name));
    document.line({{name_of(batch.failure.status), Tone::warning}, ": " + batch.failure.detail});
    if (!batch.after.empty())
      document.line(fmt::format("Its process had run: {}", fmt::join(batch.after, ", ")));
    if (batch.jobs > 1) document.line(fmt::format("{} jobs ran at once.", batch.jobs));
    document.block(stacks_text(batch.failure.threads));
  }
}

void add_missing(Document& document, const RunSummary& summary) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> cases;
  for (const MissingResult& one : summary.missing) {
    const std::string why = !one.failed_program.empty() ? one.failed_program + " failed"
                            : one.shard_missing         ? run_state(summary.run)
                                                        : "not finished (`bench run --resume`)";
    cases[{fmt::format("{} {} {}", one.driver, one.device.type, one.device.index), why}].insert(
        one.case_id);
  }
  Table table({{"device"}, {"missing", Align::right}, {"why"}, {"cases"}});
  for (const auto& [place, ids] : cases) {
    table.add_row(
        {place.first, {std::to_string(ids.size()), Tone::bad}, place.second, first_few(ids, 3)});
  }
  document.table(std::move(table), "Missing results");
}

}  // namespace

std::string run_heading(const Run& run) {
  std::string heading =
      fmt::format("{}, {} UTC, on {}", run_title(run), format_moment(run.started), run.host.name);
  heading.front() = 'R';
  if (!run.finished) return fmt::format("{}: {}", heading, run_state(run));
  const std::chrono::duration<double, std::nano> took = *run.finished - run.started;
  return fmt::format("{}, took {}", heading, format_duration(took.count()));
}

Document fixed_document(const std::vector<Expectation>& fixed) {
  Table table({{"signature"}, {"driver"}, {"case"}, {"reason"}, {"link"}});
  for (const Expectation& entry : fixed) {
    table.add_row(
        {{entry.signature, Tone::good}, entry.driver, entry.case_id, entry.reason, entry.link});
  }
  Document document;
  document.table(std::move(table), "Fixed: these [[expect]] entries no longer fail");
  return document;
}

Document batch_failures_document(const RunSummary& summary) {
  Document document;
  add_batch_failures(document, summary);
  return document;
}

Document run_verdict(const RunSummary& summary) {
  Document document;
  add_signatures(document, summary);
  add_batch_failures(document, summary);
  add_missing(document, summary);
  document.append(fixed_document(summary.fixed));
  document.heading("Summary");
  const std::vector<DeviceRows> devices = summary.by_device();
  const std::vector<std::string> headings = device_headings(devices);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    std::map<Status, std::size_t> counts;
    for (const JudgedResult* row : devices[i]) ++counts[row->result.status];
    const auto known =
        std::ranges::count_if(devices[i], [](auto* row) { return row->expected.has_value(); });
    const bool bad = std::ranges::any_of(devices[i], &JudgedResult::unexpected);
    document.line({headings[i] + ": ",
                   {counts_in_words(counts), bad ? Tone::bad : Tone::good},
                   known > 0 ? fmt::format(" ({} expected)", known) : ""});
  }
  for (const auto& [file, count] : summary.launches_left_out()) {
    document.line(
        fmt::format(
            "Launches left out of {}, and so not checked: {}. `bench show` on that file says why.",
            file, count),
        Tone::warning);
  }
  if (!summary.missing.empty()) {
    document.line(counted(summary.missing.size(), "result") + " missing", Tone::bad);
  } else if (devices.empty()) {
    document.line("no results");
  }
  return document;
}

Document run_document(const RunSummary& summary) {
  Document document;
  document.heading(run_heading(summary.run));
  if (summary.run.excluded) document.line("Excluded from history.", Tone::warning);
  for (const DeviceRows& rows : summary.by_device()) add_device_results(document, rows);
  add_referee_details(document, summary);
  document.append(family_tables(summary, FamilyLayout::findings));
  document.append(family_tables(summary, FamilyLayout::support));
  document.append(run_verdict(summary));
  if (std::ranges::any_of(summary.results,
                          [](auto& row) { return row.signature && !row.expected; })) {
    document.line("`bench crashes SIGNATURE` shows a failure in full.", Tone::faint);
  }
  return document;
}

}  // namespace clbench::report
