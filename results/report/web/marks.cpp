// The short notes that several pages put beside a result.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <variant>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/views/portability.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/local_paths.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {

Cell marked_status(const Site& site, const JudgedResult& row) {
  if (has_finding(row.result)) return {"pass (finding)", Tone::warning};
  Cell cell = status_cell(row);
  cell.text = with_spaces(cell.text);
  const GateNotes notes = site.notes_on(row.result);
  if (row.unexpected() && notes.verdict != nullptr)
    cell.text += notes.is_new ? " (new)" : notes.verdict->flaky ? " (known flake)" : " (known)";
  return cell;
}

Cell slowdown_mark(const GateNotes& notes) {
  const analysis::CaseComparison* verdict = notes.verdict;
  if (verdict != nullptr && (!verdict->b || verdict->b->status != Status::pass)) return {};
  std::vector<std::string> parts;
  if (notes.is_new) {
    parts.emplace_back("slower (new)");
  } else if (verdict != nullptr && verdict->change == analysis::Change::slower) {
    parts.push_back(verdict_cell(*verdict).text);
  } else if (notes.undecided) {
    parts.emplace_back("perhaps slower (undecided)");
  }
  if (const auto& ratio = notes.slower_than_baseline)
    parts.push_back(fmt::format("{:.2f}× slower than {}", ratio->estimate.ratio, ratio->baseline));
  return {fmt::format("{}", fmt::join(parts, "; ")), notes.is_new ? Tone::bad : Tone::warning};
}

std::string clock_mark(Clock clock) {
  return clock == Clock::event ? "" : fmt::format(" ({} clock)", name_of(clock));
}

std::string version_and_build(const DriverBuild& build) {
  std::string words = "version " + build.version;
  if (!build.revision.empty()) words += ", revision " + build.revision;
  if (const std::string digest = build_digest(build); !digest.empty()) words += ", build " + digest;
  return words;
}

std::string earlier_run_mark(const Site& site, const Result& result) {
  const RunId run = site.run_of(result);
  if (run == site.tonight.run.id) return "";
  return fmt::format(" [run {}: {}]", run, version_and_build(result.target->driver));
}

Document::Line origin_line(const Site& site) {
  std::set<std::string> builds;
  for (const auto& rows : site.tonight.by_device()) {
    const DriverBuild& build = rows.front()->result.target->driver;
    builds.insert(fmt::format("{} ({})", build.name, version_and_build(build)));
  }
  std::string words = "Results are from " + run_title(site.tonight.run);
  if (!builds.empty()) words += fmt::format(", with {}", fmt::join(builds, ", "));
  if (!site.earlier_runs.empty())
    words +=
        ". Where it was not asked for a case, a result of the week before names its own run and "
        "build";
  return {{words + ".", Tone::faint}};
}

void add_with_commands(WebPage& page, const Site& site, const Document& document) {
  Document pasteable;
  bool any = false;
  for (Document::Part part : document.parts()) {
    if (auto* block = std::get_if<Document::Block>(&part);
        block != nullptr && block->text.starts_with("bench ")) {
      block->text = with_relative_paths(block->text, site.commands.folder);
      any = true;
    }
    pasteable.add(std::move(part));
  }
  page.add(pasteable);
  if (any)
    page.add_line(
        {{"Run commands in the folder in which this report was made. An ellipsis stands for a "
          "folder that the page leaves out.",
          Tone::faint}});
}

}  // namespace clbench::report
