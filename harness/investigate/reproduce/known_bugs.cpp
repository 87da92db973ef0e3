#include "harness/investigate/reproduce/known_bugs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/listing.hpp"
#include "results/report/views/json_fields.hpp"

namespace clbench::reproduce {
namespace {

using workloads::KnownBug;

/// A run of its case on this very build counts for more than the file's list.
bool is_spared(const drivers::Driver& driver, const KnownBug& bug, const store::Store& store) {
  for (const drivers::DriverDevice& device : driver.devices) {
    for (const store::RunResult& row : store.series_results(
             {bug.case_id, key_of(driver.build.name, device.identity)}, {.count = 1})) {
      if (row.result.target->driver == driver.build) return row.result.status == Status::pass;
    }
  }
  return bug.spares(driver.build.platform, driver.build.version);
}

}  // namespace

std::vector<Recognised> recognised(const config::Settings& settings, const store::Store& store,
                                   const std::vector<signatures::SignatureGroup>& groups) {
  std::vector<Recognised> matches;
  const std::vector<KnownBug> bugs = workloads::known_bugs();
  for (const signatures::SignatureGroup& group : groups) {
    std::set<std::string> cases = group.cases();
    for (const signatures::Occurrence& one : group.unfiltered) cases.insert(one.series->case_id);
    const auto bug = std::ranges::find_if(bugs, [&](const KnownBug& one) {
      return cases.contains(one.case_id) ||
             std::ranges::count(one.signatures, group.signature.id) != 0;
    });
    if (bug != bugs.end()) matches.push_back({group.signature.id, *bug});
  }
  if (matches.empty()) return matches;
  supervisor::Supervisor supervisor;
  for (const drivers::Driver& driver : drivers::listed_drivers(
           supervisor, drivers::find_drivers(settings), {.timeout = Seconds(20)})) {
    for (Recognised& match : matches) {
      const bool has_it = std::ranges::any_of(
          std::ranges::find(groups, match.signature,
                            [](const auto& group) { return group.signature.id; })
              ->occurrences,
          [&](const signatures::Occurrence& one) { return one.target->driver == driver.build; });
      if (!has_it && is_spared(driver, match.bug, store)) match.spared.push_back(driver.build.name);
    }
  }
  return matches;
}

report::Document known_bugs_document(const std::vector<Recognised>& matches) {
  report::Document document;
  for (const auto& [signature, bug, spared] : matches) {
    document.heading(fmt::format("{} is a known bug: {}", signature, bug.case_id));
    document.line(fmt::format("Seen on: {}", fmt::join(bug.fails_on, ", ")));
    document.line("Workaround: " + bug.workaround);
    if (!bug.report.empty()) document.line("Report: " + bug.report);
    document.line(spared.empty() ? "No installed driver is known to be free of it."
                                 : fmt::format("Installed drivers that do not have it: {}",
                                               fmt::join(spared, ", ")));
  }
  return document;
}

std::string with_known_bugs(const std::string& json, const std::vector<Recognised>& matches) {
  Json out = Json::parse(json);
  for (Json& row : out["signatures"]) {
    const auto match =
        std::ranges::find(matches, row["id"].get<std::string>(), &Recognised::signature);
    row["known_bug"] = match == matches.end() ? Json()
                                              : Json{{"case", match->bug.case_id},
                                                     {"seen_on", match->bug.fails_on},
                                                     {"workaround", match->bug.workaround},
                                                     {"report", report::or_null(match->bug.report)},
                                                     {"drivers_without", match->spared}};
  }
  return printed_json(out);
}

}  // namespace clbench::reproduce
