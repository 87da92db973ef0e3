#include "results/report/views/signature_documents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "results/family.hpp"
#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/views/evidence.hpp"
#include "results/report/views/wording.hpp"
#include "support/text.hpp"

namespace clbench::report {
namespace {

Cell trend_cell(const signatures::SignatureGroup& group) {
  const signatures::Trend trend = group.trend;
  if (group.expected && trend != signatures::Trend::gone) return {"expected", Tone::warning};
  return {name_of(trend), trend == signatures::Trend::fresh  ? Tone::bad
                          : trend == signatures::Trend::gone ? Tone::good
                                                             : Tone::warning};
}

std::string rate_in_words(const signatures::SignatureGroup& group) {
  const Rate rate = rate_of(group);
  return fmt::format("{} of {}", rate.hits, rate.attempts);
}

/// Only a pass shows that a build lacks a bug: another failure may have come first, or hidden it.
Cell has_it_cell(const BuildTally& tally) {
  if (tally.failed > 0) return {"yes", Tone::bad};
  if (tally.statuses.contains(Status::pass)) return {"no", Tone::good};
  std::set<std::string> statuses;
  for (const auto& entry : tally.statuses) statuses.insert(with_spaces(name_of(entry.first)));
  return {fmt::format("not shown: its results are {}", fmt::join(statuses, ", ")), Tone::warning};
}

bool fared_alike(const BuildTally& a, const BuildTally& b) {
  return a.build.name == b.build.name && a.build.environment == b.build.environment &&
         has_it_cell(a).text == has_it_cell(b).text;
}

std::string range_in_words(const std::string& first, const std::string& last) {
  return first == last ? first : fmt::format("{} to {}", first, last);
}

/// The text as a TOML string in ASCII, so that it is safe on a terminal too.
std::string toml_string(std::string_view text) {
  const toml::value<std::string> value(valid_utf8(text));
  std::ostringstream quoted;
  quoted << toml::toml_formatter(value, toml::format_flags::none);
  return quoted.str();
}

}  // namespace

Rate rate_of(const signatures::SignatureGroup& group) {
  Rate rate;
  for (const signatures::Occurrence& one : group.occurrences) {
    rate.hits += one.hits;
    rate.attempts += one.attempts;
  }
  return rate;
}

SignatureDetail detail_of(const store::Store& store, signatures::SignatureGroup group) {
  CaseTallies known;
  return detail_of(store, std::move(group), known);
}

SignatureDetail detail_of(const store::Store& store, signatures::SignatureGroup group,
                          CaseTallies& known) {
  std::vector<BuildTally> builds;
  std::map<std::shared_ptr<const Target>, std::size_t> places;
  const auto tally_of = [&](const std::shared_ptr<const Target>& target) -> BuildTally& {
    const auto [place, is_new] = places.try_emplace(target);
    if (is_new) {
      const auto same = std::ranges::find(builds, target->driver, &BuildTally::build);
      place->second = static_cast<std::size_t>(same - builds.begin());
      if (same == builds.end()) builds.push_back({target->driver});
    }
    return builds[place->second];
  };
  // A filter chooses the example, and must not make a build look clean.
  const signatures::SignatureGroup whole{
      .occurrences = group.unfiltered.empty() ? group.occurrences : group.unfiltered};
  for (const std::string& id : whole.cases()) {
    if (!known.contains(id)) known[id] = store.tallies(id);
    for (const store::TargetTally& tally : known[id]) {
      BuildTally& build = tally_of(tally.target);
      build.results += tally.results;
      build.statuses[tally.status] += tally.results;
    }
  }
  for (const signatures::Occurrence& one : whole.occurrences) ++tally_of(one.target).failed;
  std::ranges::stable_sort(builds, {}, [](const BuildTally& tally) { return tally.build.name; });
  signatures::Example example = signatures::smallest_example(store, group);
  return {std::move(group), std::move(example), std::move(builds)};
}

Table builds_table(const std::vector<BuildTally>& builds) {
  Table table({{"driver"},
               {"version"},
               {"revision"},
               {"build"},
               {"environment"},
               {"has it"},
               {"results", Align::right}});
  // A driver that is built every night would fill pages, so builds that fared alike share a row.
  for (auto first = builds.begin(), end = first; first != builds.end(); first = end) {
    std::size_t results = 0;
    std::size_t failed = 0;
    for (; end != builds.end() && fared_alike(*first, *end); ++end) {
      results += end->results;
      failed += end->failed;
    }
    const DriverBuild& oldest = first->build;
    const DriverBuild& newest = std::prev(end)->build;
    std::string environment;
    for (const auto& [name, value] : oldest.environment)
      environment += fmt::format("{}={} ", name, value);
    table.add_row({oldest.name, range_in_words(oldest.version, newest.version),
                   range_in_words(oldest.revision, newest.revision),
                   end - first == 1 ? build_digest(oldest) : fmt::format("{} builds", end - first),
                   trimmed(environment), has_it_cell(*first),
                   fmt::format("{} of {}", failed, results)});
  }
  return table;
}

Table signatures_table(const std::vector<signatures::SignatureGroup>& groups) {
  constexpr std::size_t title_width = 100;
  Table table({{"signature"},
               {"state"},
               {"count", Align::right},
               {"rate", Align::right},
               {"first seen"},
               {"last seen"},
               {"drivers"},
               {"cases"},
               {"title"}});
  for (const signatures::SignatureGroup& group : groups) {
    const std::set<std::string> cases = group.cases();
    table.add_row({linked(group.signature.id, signature_page(group.signature.id)),
                   trend_cell(group), std::to_string(group.occurrences.size()),
                   rate_in_words(group), format_date(group.occurrences.front().started),
                   format_date(group.occurrences.back().started), first_few(group.drivers(), 3),
                   cases.size() == 1 ? *cases.begin() : counted(cases.size(), "case"),
                   abridged(group.signature.title, title_width)});
  }
  return table;
}

Document signature_document(const SignatureDetail& detail, const std::string& file_flags) {
  const signatures::SignatureGroup& group = detail.group;
  const Result& result = detail.example.result;
  const auto seen = [](const signatures::Occurrence& one) {
    return fmt::format("run {} ({} UTC)", one.run, format_moment(one.started));
  };
  Document document;
  document.heading(fmt::format("{}: {}", group.signature.id, group.signature.title));
  document.line({"State: ", trend_cell(group),
                 fmt::format("; in {}, and {} attempts at them",
                             counted(group.occurrences.size(), "result"), rate_in_words(group))});
  document.line(fmt::format("First seen in {}, last in {}", seen(group.occurrences.front()),
                            seen(group.occurrences.back())));
  document.line("Cases: " + first_few(group.cases(), 12));
  document.table(builds_table(detail.builds), "Driver builds that ran these cases");
  document.heading("Smallest case");
  document.line(
      {linked(result.case_id,
              result_link(result.case_id, result.target->driver.name, result.target->device)),
       fmt::format(" in run {}, with {}, on {}", detail.example.run,
                   build_in_words(result.target->driver), device_in_words(result.target->device))});
  document.append(evidence_document(detail.example.failure));
  document.block(result.command, "To run it again");
  document.block(fmt::format("bench repro {0} --out bug-{0}{1}", group.signature.id, file_flags),
                 "For a report that stands alone");
  return document;
}

std::string expect_entries(const signatures::SignatureGroup& group) {
  std::set<std::pair<std::string, std::string>> cells;
  for (const signatures::Occurrence& one : group.occurrences) {
    const std::string& id = one.series->case_id;
    cells.emplace(one.series->device.driver,
                  family_for(id).one_off_ids ? family_for(id).name + "/*" : glob_escaped(id));
  }
  std::string text;
  for (const auto& [driver, case_id] : cells) {
    text += fmt::format("[[expect]]\ndriver = {}\ncase = {}\nsignature = \"{}\"\nreason = {}\n\n",
                        toml_string(glob_escaped(driver)), toml_string(case_id), group.signature.id,
                        toml_string(group.signature.title));
  }
  return text;
}

}  // namespace clbench::report
