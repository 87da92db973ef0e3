#include "harness/investigate/diagnose/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "harness/capture/recording/cases.hpp"
#include "harness/investigate/diagnose/conclusion.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/matrix/run_matrix.hpp"
#include "results/store/store.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::diagnose {

config::Settings with_own_driver(config::Settings settings, const recording::RecordedDevice& own) {
  if (settings.drivers.size() < 2) return settings;
  supervisor::Supervisor supervisor;
  std::vector<config::DriverSettings> kept;
  for (const drivers::Driver& driver : drivers::listed_drivers(
           supervisor, drivers::find_drivers(settings), {.timeout = Seconds(20)})) {
    if (!is_recorded_driver(driver.build, own)) continue;
    kept.push_back(
        *std::ranges::find(settings.drivers, driver.build.name, &config::DriverSettings::name));
    kept.back().baseline.clear();
  }
  if (!kept.empty()) settings.drivers = std::move(kept);
  return settings;
}

void Replayer::replay(const std::set<std::string>& cases, const config::Settings& settings,
                      std::ostream& log) {
  std::vector<Case> all = recording::recording_cases(
      std::make_shared<recording::RecordingFile>(recording_), recording_, {});
  if (all.empty()) return;
  matrix::RunArguments arguments{.label = "diagnose-" + unique_key(), .flags = {.rounds = 0}};
  for (Case& test : all) {
    test.command_line = {"replay", shell_words({"--case", glob_escaped(test.id), recording_})};
    if (cases.contains(test.id)) arguments.selection.cases.push_back(glob_escaped(test.id));
  }
  if (cases.empty())
    arguments.selection.cases = {glob_escaped(recording::id_of(recording_)) + "/*"};
  try {
    matrix::run_matrix(arguments, all, settings, database_, log, false);
  } catch (const supervisor::Interrupted&) {
    take_rows(arguments.label, false);
    throw;
  }
  take_rows(arguments.label, true);
}

void Replayer::take_rows(const std::string& label, bool is_whole) {
  if (!exists(database_)) return;
  const store::Store store = store::Store::open_to_read(database_);
  for (const Run& run : store.runs()) {
    if (run.label != label) continue;
    std::vector<Result> rows = store.results(run.id);
    // An unfinished run may lack the very row that an earlier one has for a case.
    if (!is_whole)
      std::erase_if(rows, [&](const Result& row) { return runs_.contains(row.case_id); });
    for (const Result& row : rows) runs_[row.case_id] = run.id;
    std::erase_if(results_, [&](const Result& row) { return runs_.at(row.case_id) == run.id; });
    results_.insert(results_.begin(), rows.begin(), rows.end());
  }
}

}  // namespace clbench::diagnose
