#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "results/family.hpp"
#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/profile.hpp"
#include "results/report/views/evidence.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/chart.hpp"
#include "results/report/web/history_charts.hpp"
#include "results/report/web/local_paths.hpp"
#include "results/report/web/pages.hpp"
#include "results/report/web/profile_chart.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"

namespace clbench::report {
namespace {

/// "Tried once, with n = 25; type = f32."
std::string attempts_in_words(const Result& result) {
  if (result.attempts == 0 || result.status == Status::skip) return "";
  std::string words =
      result.attempts == 1 ? "Tried once" : fmt::format("Tried {} times", result.attempts);
  const Json parameters = Json::parse(result.parameters, nullptr, false);
  if (parameters.is_object()) {
    const char* joint = ", with ";
    for (const auto& entry : parameters.items()) {
      const std::string value =
          entry.value().is_string() ? entry.value().get<std::string>() : json_text(entry.value());
      words += fmt::format("{}{} = {}", std::exchange(joint, "; "), entry.key(),
                           abridged(without_local_paths(value), 200));
    }
  }
  return words + ".";
}

Document result_document(const Site& site, const store::RunResult& newest) {
  const JudgedResult row = judged(newest.result, site.policy);
  const Result& result = row.result;
  const bool tonight = newest.run == site.tonight.run.id;
  Document::Line line = {tonight ? marked_status(site, row)
                                 : Cell(with_spaces(status_cell(row).text), status_cell(row).tone),
                         " in " + run_title(site.run(newest.run))};
  if (const auto ns = median_ns(result)) {
    const Timing& timing = *result.timing;
    line.emplace_back(fmt::format(": {} by {}, over {}", format_duration(*ns),
                                  clock_in_words(timing.clock),
                                  counted(timing.rounds.size(), "round")));
    if (timing.work.bytes > 0)
      line.emplace_back(fmt::format(", {} GB/s", format_rate(timing.work.bytes, *ns)));
    if (timing.work.flops > 0)
      line.emplace_back(fmt::format(", {} GFLOP/s", format_rate(timing.work.flops, *ns)));
  }
  if (result.build_ns) line.emplace_back("; built in " + format_duration(*result.build_ns));
  Document document;
  document.line(std::move(line));
  if (const Cell slowdown = tonight ? slowdown_mark(site.notes_on(result)) : Cell();
      !slowdown.text.empty())
    document.line({slowdown});
  if (const std::string tried = attempts_in_words(result); !tried.empty())
    document.line(tried, Tone::faint);
  if (row.signature)
    document.line({linked(row.signature->id + ": " + row.signature->title,
                          signature_page(row.signature->id))});
  if (row.expected) {
    // Other schemes, such as javascript:, stay text.
    const std::string& link = row.expected->link;
    const bool on_web = link.starts_with("https://") || link.starts_with("http://");
    document.line({"Expected: " + row.expected->reason + " ", linked(link, on_web ? link : "")});
  }
  if (result.failures.empty()) {
    if (!result.detail.empty()) document.line(result.detail);
  } else {
    document.append(evidence_document(result.failures.front()));
    document.block(result.command, "To run it again");
  }
  return document;
}

/// Writes the result's pictures, and returns figures that show them.
Html pictures_of(const Site& site, const store::RunResult& row) {
  const Result& result = row.result;
  const Target& target = *result.target;
  Html figures;
  for (const Picture& picture : result.pictures) {
    const std::string_view png = chars_of(picture.png);
    const std::string file = fmt::format("picture-{}.png", hash_text(png));
    site.folder.write(file, png);
    const std::string words = fmt::format(
        "{}: {}", target.driver.name,
        picture.name == "difference" ? "where it differs from the reference" : picture.name);
    figures.markup += fmt::format(
        R"(<figure><a href="{0}"><img src="{1}" alt="{2}"></a><figcaption>{2} ({3}){4}</figcaption></figure>)",
        result_link(result.case_id, target.driver.name, target.device), file, html_text(words),
        html_of(Cell(with_spaces(name_of(result.status)), tone_of(result.status))).markup,
        small_print(fmt::format("run {}: {}", row.run, version_and_build(target.driver))).markup);
  }
  return figures;
}

class CasePageWriter {
 public:
  explicit CasePageWriter(const Site& site) : site_(site), baselines_(site.store) {
    for (const Series& series : site.store.all_series())
      cases_[series.case_id].insert(series.device);
    for (const analysis::CaseComparison* one : site.missing) {
      const Series series{one->case_id, key_of(one->driver, one->device)};
      missing_[series] = one;
      cases_[series.case_id].insert(series.device);
    }
  }

  std::vector<analysis::HistoryStep> write() && {
    WebPage gallery("Images");
    bool any = false;
    for (const auto& [id, devices] : cases_) {
      WebPage page(id);
      if (const std::string purpose = purpose_of(id); !purpose.empty())
        page.add_line({"It tries " + purpose + "."});
      if (is_profile_case(id)) add_profile(page, id, devices);
      Html figures;
      bool any_section = false;
      for (const DeviceKey& device : devices)
        any_section |= add_series(page, {id, device}, figures);
      if (!any_section) continue;  // Only later runs have the case.
      page.write(site_.folder, case_page(id));
      if (figures.markup.empty()) continue;
      any = true;
      gallery.add_heading(id);
      gallery.add(figures);
    }
    if (!any) gallery.add_line({"No case has left an image."});
    gallery.write(site_.folder, "pictures.html");
    return std::move(steps_);
  }

 private:
  /// The series' result of tonight, or else its newest, with its pictures. Its run may be excluded.
  std::optional<store::RunResult> newest_of(const Series& series) const {
    const Run& run = site_.tonight.run;
    if (auto result = site_.store.result(run.id, series, store::Depth::evidence))
      return store::RunResult{run.id, run.started, std::move(*result)};
    for (const bool with_excluded : {false, true}) {
      for (const store::RunResult& row :
           site_.store.series_results(series, {.count = 1, .with_excluded = with_excluded}))
        return store::RunResult{
            row.run, row.started,
            site_.store.result(row.run, series, store::Depth::evidence).value()};
    }
    return std::nullopt;
  }

  /// Adds where the program's time went, by the newest result on each device.
  void add_profile(WebPage& page, const std::string& id, const std::set<DeviceKey>& devices) const {
    std::vector<store::RunResult> rows;
    for (const DeviceKey& device : devices) {
      if (auto newest = newest_of({id, device})) rows.push_back(std::move(*newest));
    }
    if (rows.empty()) return;
    // The newest run's first driver is the one that the others were set against.
    const Run run = site_.store.run(std::ranges::max(rows, {}, &store::RunResult::started).run);
    std::ranges::stable_sort(rows, {}, [&](const store::RunResult& row) {
      const auto request = std::ranges::find(run.requests, key_of(*row.result.target),
                                             [](const Request& one) { return key_of(one); });
      return request - run.requests.begin();
    });
    std::vector<Result> results;
    results.reserve(rows.size());
    for (store::RunResult& row : rows) results.push_back(std::move(row.result));
    const analysis::ProgramProfile profile =
        analysis::program_profile(std::move(results), run.baselines, site_.policy.threshold);
    page.add_heading("Where the time goes");
    page.add(profile_answer(profile));
    page.add(profile_charts(profile));
  }

  /// Adds a device's section to the page, and its pictures to `figures`. False if it has none.
  bool add_series(WebPage& page, const Series& series, Html& figures) {
    const auto missing = missing_.find(series);
    const bool is_missing = missing != missing_.end();
    const bool unloaded = site_.gate.unloaded_drivers.contains(series.device.driver);
    const auto newest = is_missing && unloaded ? std::nullopt : newest_of(series);
    if (!newest && !is_missing) return false;
    const Device& device = newest ? newest->result.target->device : missing->second->device;
    page.add(
        Html{fmt::format(R"(<section id="{}">)", device_anchor(series.device.driver, device))});
    page.add_heading(newest
                         ? fmt::format("{}, on {}", build_in_words(newest->result.target->driver),
                                       device_in_words(device))
                         : driver_and_device(series.device.driver, device));
    if (is_missing) {
      page.add_line(
          {{"missing", Tone::bad},
           fmt::format(" in {}: {}", run_title(site_.tonight.run), missing->second->explanation)});
    }
    if (newest) {
      add_with_commands(page, site_, result_document(site_, *newest));
      page.add(history_of(series, *newest));
      const Html pictures = pictures_of(site_, *newest);
      page.add(pictures);
      figures.markup += pictures.markup;
    }
    page.add(Html{"</section>\n"});
    return true;
  }

  /// Also notes the series' steps.
  Html history_of(const Series& series, const store::RunResult& newest) {
    const Run& run = site_.tonight.run;
    std::vector<Plotted> rows;
    const auto point_of = [&](const store::RunResult& row) {
      const Result& result = row.result;
      rows.push_back({row.started, median_ns(result),
                      result.timing ? result.timing->clock : Clock::event, result.target});
      return analysis::point_of(row, site_.policy, baselines_);
    };
    std::vector<analysis::SeriesPoint> points = site_.store.series_digests(series, {}, point_of);
    std::ranges::reverse(rows);  // they were read newest first
    const auto steps =
        analysis::steps_of(site_.store, series, points, site_.runs, {.policy = site_.policy});
    steps_.insert(steps_.end(), steps.begin(), steps.end());
    if (run.excluded && newest.run == run.id) points.push_back(point_of(newest));
    return history_charts(site_, rows, points, steps);
  }

  const Site& site_;
  analysis::Baselines baselines_;
  std::vector<analysis::HistoryStep> steps_;
  std::map<std::string, std::set<DeviceKey>> cases_;
  std::map<Series, const analysis::CaseComparison*> missing_;
};

}  // namespace

std::vector<analysis::HistoryStep> write_case_pages(const Site& site) {
  return CasePageWriter(site).write();
}

}  // namespace clbench::report
