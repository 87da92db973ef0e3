// The readers of test results. Each notes damage in the list, naming `source` and the place, and
// keeps the tests that came before it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "harness/run/suites/test_list.hpp"

namespace clbench::suites {

/// Adds the tests of JUnit XML, as pytest, GoogleTest, CTest and Catch2 write it. Returns false if
/// the text is sound XML of another kind.
bool read_junit(std::string text, const std::string& source, TestList& list);

/// Adds the tests of TAP, which may stand among other text. Returns false if there is no TAP.
bool read_tap(std::string_view text, const std::string& source, TestList& list);

/// Adds the tests of OpenCL-CTS's results file. Returns false for sound JSON of another kind.
bool read_cts_json(std::string_view text, const std::string& source, TestList& list);

/// Adds what OpenCL-CTS printed: the causes of failures, which its file lacks, and the tests that
/// are in no file, since it writes that last.
void read_cts_output(std::string_view text, TestList& list);

/// Adds what a suite printed on stdout, once its files have been read. That is its tests, if no
/// file had any, and what pytest, GoogleTest, CTest, Meson and prove say only there.
void read_printed(std::string_view output, TestList& list);

using PrintedLines = std::span<const std::string_view>;

/// Fails the tests that pytest or CTest ran again until they passed. `read_printed` calls it.
void read_printed_reruns(PrintedLines lines, TestList& list);

/// Whether `argv` tells a runner to stop after some number of failures.
bool has_stop_flag(const std::vector<std::string>& argv);

/// Notes that the suite stopped early, if `argv` tells it to stop at the failures that it had.
void read_stop_flags(const std::vector<std::string>& argv, TestList& list);

/// Returns the status that CTest means by a word such as "SEGFAULT". Other text gives `wrong`.
Status ctest_status(std::string_view reason);

inline constexpr int ctest_failure_exit = 8;
inline constexpr const char* passed_on_rerun = "it failed before it passed on a rerun";

}  // namespace clbench::suites
