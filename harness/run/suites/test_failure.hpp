#pragma once

#include "harness/run/suites/test_list.hpp"

namespace clbench::suites {

/// Returns the facts of a test that did not pass: the line that says why, and any OpenCL error or
/// build log in what it wrote.
Failure failure_of(const ReportedTest& test);

}  // namespace clbench::suites
