#include <fmt/format.h>

#include <algorithm>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/views/evidence.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/chart.hpp"
#include "results/report/web/history_charts.hpp"
#include "results/report/web/pages.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"

namespace clbench::report {
namespace {

Document result_document(const Site& site, const store::RunResult& newest) {
  const JudgedResult row = judged(newest.result, site.policy);
  const Result& result = row.result;
  Document::Line line = {
      newest.run == site.tonight.run.id ? marked_status(site, row) : status_cell(row),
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
Html pictures_of(const Site& site, const Result& result) {
  const Target& target = *result.target;
  Html figures;
  for (const Picture& picture : result.pictures) {
    const std::string_view png = chars_of(picture.png);
    const std::string file = fmt::format("picture-{}.png", hash_text(png));
    write_file(site.folder / file, png);
    const std::string words = fmt::format(
        "{}: {}", target.driver.name,
        picture.name == "difference" ? "where it differs from the reference" : picture.name);
    figures.markup += fmt::format(
        R"(<figure><a href="{0}"><img src="{1}" alt="{2}"></a><figcaption>{2} ({3})</figcaption></figure>)",
        result_link(result.case_id, target.driver.name, target.device), file, html_text(words),
        html_of(Cell(name_of(result.status), tone_of(result.status))).markup);
  }
  return figures;
}

class CasePageWriter {
 public:
  explicit CasePageWriter(const Site& site) : site_(site), baselines_(site.store) {
    for (const Series& series : site.store.all_series()) cases_[series.case_id].push_back(series);
    for (const MissingResult& one : site.tonight.missing) {
      missing_.insert({one.case_id, key_of(one.driver, one.device)});
      cases_.try_emplace(one.case_id);
    }
  }

  std::vector<analysis::HistoryStep> write() && {
    WebPage gallery("Images");
    bool any = false;
    for (const auto& [id, all] : cases_) {
      WebPage page(id);
      Html figures;
      for (auto one = missing_.lower_bound({id}); one != missing_.end() && one->case_id == id;
           ++one) {
        page.add_line(
            {{"missing", Tone::bad},
             fmt::format(" on {} in {}", one->device.driver, run_title(site_.tonight.run))});
      }
      for (const Series& series : all) figures.markup += add_series(page, series).markup;
      if (page.empty()) continue;  // only later runs have it
      page.write(site_.folder / case_page(id));
      if (figures.markup.empty()) continue;
      any = true;
      gallery.add_heading(id);
      gallery.add(figures);
    }
    if (!any) gallery.add_line({"No case has left an image. The propagate and afm families do."});
    gallery.write(site_.folder / "pictures.html");
    return std::move(steps_);
  }

 private:
  /// Returns its pictures.
  Html add_series(WebPage& page, const Series& series) {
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
    // Read apart, for its pictures, and because the run may be excluded from history.
    store::RunResult newest{run.id, run.started};
    if (auto result = site_.store.result(run.id, series, store::Depth::evidence)) {
      newest.result = std::move(*result);
      if (run.excluded) points.push_back(point_of(newest));
    } else if (!rows.empty()) {
      const RunId last = points.back().run;
      newest = {last, rows.back().started,
                site_.store.result(last, series, store::Depth::evidence).value()};
    } else {
      return {};
    }
    const Target& target = *newest.result.target;
    page.add(Html{
        fmt::format(R"(<section id="{}">)", device_anchor(series.device.driver, target.device))});
    page.add_heading(
        fmt::format("{}, on {}", build_in_words(target.driver), device_in_words(target.device)));
    page.add(result_document(site_, newest));
    if (rows.size() > 1) page.add(history_charts(site_, rows, points, steps));
    Html figures = pictures_of(site_, newest.result);
    page.add(figures);
    page.add(Html{"</section>\n"});
    return figures;
  }

  const Site& site_;
  analysis::Baselines baselines_;
  std::vector<analysis::HistoryStep> steps_;
  std::map<std::string, std::vector<Series>> cases_;
  std::set<Series> missing_;
};

}  // namespace

std::vector<analysis::HistoryStep> write_case_pages(const Site& site) {
  return CasePageWriter(site).write();
}

}  // namespace clbench::report
