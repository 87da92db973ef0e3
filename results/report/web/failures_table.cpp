#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/views/wording.hpp"
#include "results/report/web/local_paths.hpp"
#include "results/report/web/pages.hpp"

namespace clbench::report {
namespace {

/// The states are in the order of the table.
enum class FailureState { fresh, known, flaky, expected };

/// The results that have one signature; or, where there is none, one status and one reason.
struct FailureGroup {
  std::string signature;
  std::string title;
  FailureState state = FailureState::expected;  ///< the first that any of its results has
  std::vector<const Result*> results;
};

FailureState state_of(const Site& site, const JudgedResult& row) {
  if (row.expected) return FailureState::expected;
  const GateNotes notes = site.notes_on(row.result);
  if (notes.is_new) return FailureState::fresh;
  return notes.verdict != nullptr && notes.verdict->flaky ? FailureState::flaky
                                                          : FailureState::known;
}

std::vector<FailureGroup> failure_groups(const Site& site) {
  std::map<std::string, FailureGroup> by_cause;
  for (const JudgedResult& row : site.tonight.results) {
    const Result& result = row.result;
    // A result that was not run is listed with the missing ones.
    if (!is_failure(result.status) || result.status == Status::not_run) continue;
    const auto add = [&](const std::string& cause, const std::string& signature,
                         const std::string& title) {
      FailureGroup& group =
          by_cause.try_emplace(cause, FailureGroup{signature, title}).first->second;
      group.state = std::min(group.state, state_of(site, row));
      group.results.push_back(&result);
    };
    for (const signatures::Signature& one : row.signatures) add(one.id, one.id, one.title);
    if (row.signatures.empty())
      add(fmt::format("{} {}", name_of(result.status), result.detail), "", result.detail);
  }
  std::vector<FailureGroup> groups;
  groups.reserve(by_cause.size());
  for (auto& entry : by_cause) groups.push_back(std::move(entry.second));
  std::ranges::stable_sort(groups, {}, [](const FailureGroup& group) {
    return std::tuple(group.state, -std::ssize(group.results), group.results.front()->case_id);
  });
  return groups;
}

Cell cases_cell(const FailureGroup& group) {
  const Result& first = *group.results.front();
  if (group.results.size() == 1)
    return linked(first.case_id,
                  result_link(first.case_id, first.target->driver.name, first.target->device));
  return linked(
      counted(group.results.size(), "result"),
      group.signature.empty() ? matrix_link(first.status) : "matrix.html?words=" + group.signature);
}

}  // namespace

Table failures_table(const Site& site) {
  constexpr std::size_t title_width = 200;
  constexpr std::array state_names = {"new", "known", "known flake", "expected"};
  Table table({{"state"}, {"signature"}, {"cases"}, {"drivers"}, {"what happened"}});
  for (const FailureGroup& group : failure_groups(site)) {
    std::set<std::string> drivers;
    for (const Result* result : group.results) drivers.insert(result->target->driver.name);
    table.add_row(
        {{state_names.at(static_cast<std::size_t>(group.state)),
          group.state == FailureState::fresh ? Tone::bad : Tone::warning},
         group.signature.empty()
             ? Cell(fmt::format("{}: no driver is blamed", name_of(group.results.front()->status)))
             : linked(group.signature, signature_page(group.signature)),
         cases_cell(group),
         first_few(drivers, 3),
         abridged(without_local_paths(group.title), title_width)});
  }
  return table;
}

}  // namespace clbench::report
