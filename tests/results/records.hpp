#pragma once

// Small records for tests that need no driver.

#include <string>
#include <vector>

#include "results/result.hpp"
#include "results/run.hpp"

namespace clbench::testing {

std::shared_ptr<const Target> sample_target(const std::string& driver,
                                            const std::string& version = "1.0");

/// A finished run that started `day` days into 2026, and asked `drivers` for `cases`.
Run sample_run(int day, const std::vector<std::string>& drivers,
               const std::vector<std::string>& cases);

/// Such a run, which was asked for just these results.
Run run_for(int day, const std::vector<Result>& results);

/// A pass whose samples have the median `ns`.
Result sample_pass(const std::string& case_id, const std::string& driver, float ns = 1e6F);

/// The row that is listed for a driver that did not load. run_for makes it an unmet request.
Result sample_unloaded(const std::string& case_id, const std::string& driver);

/// A SIGSEGV in the function `symbol` of a driver's library.
Failure sample_crash(const std::string& symbol);

/// One attempt, which ended in `failure`.
Result sample_failed(const std::string& case_id, const std::string& driver, const Failure& failure);

}  // namespace clbench::testing
