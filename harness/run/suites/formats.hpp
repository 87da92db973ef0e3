// The formats of results. Each reader notes damage in the list, naming `source` and the place, and
// keeps the tests that came before it.
#pragma once

#include <string>
#include <string_view>
#include "harness/run/suites/test_list.hpp"

namespace clbench::suites {

/// Adds the tests of JUnit XML, as pytest, GoogleTest, CTest and Catch2 write it. False if the text
/// is sound XML of another kind.
bool read_junit(std::string text, const std::string& source, TestList& list);

/// Adds the tests of TAP, among whatever else was printed. False if there is none.
bool read_tap(std::string_view text, const std::string& source, TestList& list);

/// Adds the tests of OpenCL-CTS's results file. False if the text is sound JSON of another kind.
bool read_cts_json(std::string_view text, const std::string& source, TestList& list);

/// Adds what OpenCL-CTS printed: the causes of failures, which its file lacks, and the tests that
/// are in no file, since it writes that last.
void read_cts_output(std::string_view text, TestList& list);

}  // namespace clbench::suites
