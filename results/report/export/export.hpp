#pragma once

// A run in other tools' formats.

#include <ostream>

#include "results/report/views/run_summary.hpp"

namespace clbench::report {

/// A suite for each device. An expected failure and an unchecked result are skipped. A missing
/// result and one that differs are errors, since they blame no driver.
void write_junit(std::ostream& out, const RunSummary& summary);

/// RFC 4180, a row for each result, missing ones too. No cell is a formula to a spreadsheet.
void write_csv(std::ostream& out, const RunSummary& summary);

/// Google Benchmark's JSON, with a repetition for each round. Benchmarks are named by case alone if
/// there is one device, so that compare.py matches the files of two drivers.
void write_benchmark_json(std::ostream& out, const RunSummary& summary);

}  // namespace clbench::report
