#pragma once

#include "results/report/document.hpp"
#include "results/report/views/run_summary.hpp"

namespace clbench::report {

/// What `bench show` prints. It ends with run_verdict, which is what a terminal leaves in view.
Document run_document(const RunSummary& summary);

/// The run's title, time, host and state, in one line.
std::string run_heading(const Run& run);

/// The `[[expect]]` entries that no longer fail; empty if there are none.
Document fixed_document(const std::vector<Expectation>& fixed);

/// The cases that failed beside others and not alone; empty if there are none.
Document batch_failures_document(const RunSummary& summary);

/// The failures by signature, what is missing or fixed, and each device's counts.
Document run_verdict(const RunSummary& summary);

}  // namespace clbench::report
