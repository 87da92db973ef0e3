#pragma once

#include <string>
#include <vector>

#include "results/store/store.hpp"

namespace clbench::analysis {

/// What one side of a comparison holds for one case on one device of one driver.
struct SideEntry {
  std::string case_id;
  std::string driver;
  Device device;                       ///< empty if the driver did not load
  std::vector<store::RunResult> rows;  ///< oldest first; none if it was asked for and has no result

  std::shared_ptr<const Result> failed_program;  ///< the failed suite that holds this test
  std::string load_error;  ///< why its driver did not load, if that is why it has no result

  const Result& newest() const { return rows.back().result; }
  /// Whether the entry has a status that says something about the driver.
  bool ran() const { return !rows.empty() && newest().status != Status::not_run; }
};

struct Side {
  bool every_driver = false;  ///< then drivers are matched by name
  std::vector<SideEntry> entries;
  std::vector<RunId> runs;  ///< that it draws on, or that should have had results for it
};

/// Every result of a run, and an empty entry for each that it was asked for and lacks.
Side side_of_run(const store::Store& store, const Run& run);

/// `DRIVER`, `DRIVER=VERSION`, `DRIVER@RUN` or `@RUN`. Throws InputError if it names nothing.
Side find_side(const store::Store& store, const std::string& name);

}  // namespace clbench::analysis
