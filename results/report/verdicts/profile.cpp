#include "results/report/verdicts/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "results/report/verdicts/documents.hpp"
#include "results/report/verdicts/estimate_json.hpp"
#include "results/report/views/json_fields.hpp"
#include "results/report/views/wording.hpp"
#include "results/stats/summary.hpp"

namespace clbench::report {
namespace {

using analysis::DeviceProfile;
using analysis::EntryChange;
using analysis::ProfileComparison;
using analysis::ProgramProfile;

std::string signed_duration(double ns) {
  return (ns < 0 ? "-" : "+") + format_duration(std::abs(ns));
}

bool has_warm_cache(const ProgramProfile& profile) {
  return profile.devices.front().result.case_id.ends_with(warm_time_suffix);
}

std::string verdict_sentence(const ProgramProfile& profile, const ProfileComparison& comparison) {
  const std::string baseline = device_label(profile.devices[comparison.baseline]);
  const std::string other = device_label(profile.devices[comparison.other]);
  if (!comparison.estimate)
    return fmt::format("{} and {} cannot be compared: {}.", other, baseline,
                       comparison.explanation);
  const double ratio = comparison.estimate->ratio;
  const std::string figures =
      fmt::format("ratio {}, interval {}", ratio_cell(ratio), interval_cell(*comparison.estimate));
  if (comparison.change == analysis::Change::same)
    return fmt::format("The program takes the same time on {} as on {}, to within {:.3g}% ({}).",
                       other, baseline, 100 * profile.threshold, figures);
  if (comparison.change == analysis::Change::inconclusive)
    return fmt::format("No difference between {} and {} is shown, or ruled out ({}): {}.", other,
                       baseline, figures, comparison.explanation);
  const double factor = std::max(ratio, 1 / ratio);
  return fmt::format(
      "The program is {} {} on {} than on {} ({}).",
      factor < 2 ? fmt::format("{:.0f}%", 100 * (factor - 1)) : format_number(factor) + " times",
      name_of(comparison.change), other, baseline, figures);
}

Table changed_entries_table(const std::vector<EntryChange>& changes) {
  Table table(
      {{"Entry"}, {"Kind"}, {"Difference", Align::right}, {"Interval"}, {"Share", Align::right}});
  for (const EntryChange& change : changes) {
    const bool is_kind = change.name.empty();
    table.add_row({is_kind ? fmt::format("all {}", kind_in_words(change.kind)) : change.name,
                   is_kind ? "" : kind_name(change.kind), signed_duration(change.difference_ns),
                   signed_duration(change.low_ns) + " to " + signed_duration(change.high_ns),
                   fmt::format("{:.0f}%", 100 * change.share)});
  }
  return table;
}

void add_causes(Document& page, const ProfileComparison& comparison) {
  if (comparison.change != analysis::Change::slower &&
      comparison.change != analysis::Change::faster)
    return;
  double named_share = 0;
  for (const EntryChange& change : comparison.entries) named_share += change.share;
  // A difference may be spread over many small entries.
  std::vector<EntryChange> changes = comparison.entries;
  if (named_share < 0.5)
    changes.insert(changes.end(), comparison.kinds.begin(), comparison.kinds.end());
  std::ranges::stable_sort(changes, std::greater{}, &EntryChange::share);
  page.line(changes.empty() ? "No entry stands out from the noise; more --rounds may show one."
                            : "These entries account for it:");
  page.table(changed_entries_table(changes));
}

Table profile_table(const char* heading, const std::vector<const DeviceProfile*>& devices,
                    const std::vector<ProfileRow>& rows) {
  std::vector<Column> columns{{heading}, {"Kind"}, {"Count", Align::right}};
  for (const DeviceProfile* device : devices)
    columns.insert(columns.end(), {{device_label(*device), Align::right}, {"Share", Align::right}});
  Table table(std::move(columns));
  for (const ProfileRow& row : rows) {
    std::vector<Cell> cells{row.name, row.kind ? kind_name(*row.kind) : "",
                            row.count == 0 ? "" : std::to_string(row.count)};
    for (std::size_t i = 0; i < devices.size(); ++i) {
      cells.emplace_back(format_duration(row.times_ns[i]));
      cells.emplace_back(
          fmt::format("{:.1f}%", 100 * row.times_ns[i] / devices[i]->time_ns.value_or(1)),
          Tone::faint);
    }
    table.add_row(std::move(cells));
  }
  return table;
}

std::vector<ProfileRow> kind_rows(const std::vector<const DeviceProfile*>& devices) {
  std::vector<ProfileRow> rows;
  for (const EntryKind kind : entry_kinds) {
    rows.push_back({std::string(kind_in_words(kind)), {}, devices.front()->total(kind).count});
    for (const DeviceProfile* device : devices)
      rows.back().times_ns.push_back(device->total(kind).time_ns);
  }
  rows.push_back({"the whole"});
  for (const DeviceProfile* device : devices)
    rows.back().times_ns.push_back(device->time_ns.value_or(0));
  return rows;
}

Json entry_change_json(const EntryChange& change) {
  return {{"name", or_null(change.name)},
          {"kind", kind_name(change.kind)},
          {"difference_ns", change.difference_ns},
          {"low_ns", change.low_ns},
          {"high_ns", change.high_ns},
          {"share", change.share}};
}

Json device_profile_json(const DeviceProfile& device) {
  const Result& result = device.result;
  Json json = device_fields(result.target->driver.name, result.target->device);
  json["status"] = name_of(result.status);
  json["detail"] = result.detail;
  json["time_ns"] = device.time_ns;
  json["serial"] = device.time_ns ? Json(result.timing->clock == Clock::host) : Json();
  json["rounds_ns"] =
      device.time_ns ? array_of(result.timing->rounds, stats::fastest_ns) : Json::array();
  json["entries"] = array_of(device.entries, [](const ProfileEntry& entry) {
    return Json{{"name", entry.name},
                {"kind", kind_name(entry.kind)},
                {"count", entry.count},
                {"time_ns", entry.time_ns}};
  });
  return json;
}

}  // namespace

std::string_view kind_in_words(EntryKind kind) {
  constexpr std::array words{"kernels", "builds", "transfers", "other calls", "idle waits"};
  return words.at(static_cast<std::size_t>(kind));
}

std::string device_label(const DeviceProfile& device) {
  return driver_and_device(device.result.target->driver.name, device.result.target->device);
}

std::vector<const DeviceProfile*> timed_devices(const ProgramProfile& profile) {
  std::vector<const DeviceProfile*> timed;
  for (const DeviceProfile& device : profile.devices) {
    if (device.time_ns) timed.push_back(&device);
  }
  return timed;
}

std::vector<ProfileRow> entry_rows(const std::vector<const DeviceProfile*>& devices) {
  std::map<std::pair<EntryKind, std::string>, std::pair<double, ProfileRow>> by_entry;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (const ProfileEntry& entry : devices[i]->entries) {
      auto& [share, row] = by_entry[{entry.kind, entry.name}];
      if (row.times_ns.empty())
        row = {entry.name, entry.kind, entry.count, std::vector<double>(devices.size())};
      row.times_ns[i] = entry.time_ns;
      share = std::max(share, entry.time_ns / devices[i]->time_ns.value_or(1));
    }
  }
  std::multimap<double, ProfileRow, std::greater<>> by_share;
  for (auto& entry : by_entry) by_share.insert(std::move(entry.second));
  std::vector<ProfileRow> rows;
  rows.reserve(by_share.size());
  for (auto& entry : by_share) rows.push_back(std::move(entry.second));
  return rows;
}

Document profile_answer(const ProgramProfile& profile) {
  Document page;
  for (const DeviceProfile& device : profile.devices) {
    const std::string& detail = device.result.detail;
    if (!device.time_ns) {
      page.line(fmt::format("{} has no time: {}", device_label(device), detail), Tone::bad);
    } else if (!detail.empty()) {
      page.line(fmt::format("Warning for {}: {}.", device_label(device), detail), Tone::warning);
    }
  }
  for (const ProfileComparison& comparison : profile.comparisons) {
    page.line(verdict_sentence(profile, comparison), tone_of(comparison.change));
    add_causes(page, comparison);
  }
  return page;
}

Document profile_document(const ProgramProfile& profile, const ProfileContext& context, bool all) {
  constexpr std::size_t usual_rows = 12;
  Document page = profile_answer(profile);
  const std::vector<const DeviceProfile*> devices = timed_devices(profile);
  if (devices.empty()) return page;
  page.table(profile_table("Time in", devices, kind_rows(devices)));
  std::vector<ProfileRow> rows = entry_rows(devices);
  if (!all && rows.size() > usual_rows + 1) {
    ProfileRow rest{fmt::format("{} more (see --all)", rows.size() - usual_rows),
                    {},
                    0,
                    std::vector<double>(devices.size())};
    for (; rows.size() > usual_rows; rows.pop_back()) {
      rest.count += rows.back().count;
      for (std::size_t i = 0; i < devices.size(); ++i) rest.times_ns[i] += rows.back().times_ns[i];
    }
    rows.push_back(std::move(rest));
  }
  page.table(profile_table("Entry", devices, rows));
  const Timing& timing = *devices.front()->result.timing;
  page.line(
      fmt::format("This is {}. The times are those of the median of {}, with {} kernel cache.",
                  run_title(context.run), counted(timing.rounds.size(), "round"),
                  has_warm_cache(profile) ? "a warm" : "an empty"),
      Tone::faint);
  if (timing.clock == Clock::host)
    page.line("Each command was waited for and timed by the host's clock, so none overlapped.",
              Tone::faint);
  // A program is recorded with an empty kernel cache.
  if (context.recorded_ns && !has_warm_cache(profile))
    page.line(fmt::format("When it was recorded on {}, the program spent {} in its calls.",
                          context.recorded_on, format_duration(*context.recorded_ns)),
              Tone::faint);
  return page;
}

std::string profile_json(const ProgramProfile& profile, const ProfileContext& context) {
  const auto comparison_json = [&](const ProfileComparison& one) {
    Json json{{"driver", profile.devices[one.other].result.target->driver.name},
              {"device_index", profile.devices[one.other].result.target->device.index},
              {"baseline", profile.devices[one.baseline].result.target->driver.name},
              {"baseline_device_index", profile.devices[one.baseline].result.target->device.index},
              {"change", name_of(one.change)},
              {"explanation", one.explanation},
              {"entries", array_of(one.entries, entry_change_json)},
              {"kinds", array_of(one.kinds, entry_change_json)}};
    add_estimate(json, one.estimate);
    return json;
  };
  return printed_json({{"run", context.run.id},
                       {"case", profile.devices.front().result.case_id},
                       {"warm_cache", has_warm_cache(profile)},
                       {"recorded_ns", context.recorded_ns},
                       {"threshold", 100 * profile.threshold},
                       {"drivers", array_of(profile.devices, device_profile_json)},
                       {"comparisons", array_of(profile.comparisons, comparison_json)}});
}

}  // namespace clbench::report
