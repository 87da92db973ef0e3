#include "harness/run/suites/formats.hpp"
#include "harness/run/suites/suite_result.hpp"
#include "harness/run/suites/test_failure.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clbench::suites;
  const std::string text(reinterpret_cast<const char*>(data), size);
  TestList list;
  read_junit(text, "xml", list);
  read_cts_json(text, "json", list);
  read_tap(text, "tap", list);
  read_printed(text, list);
  suite_result(list, {});
  settle_names(list.tests, "a b", {"c"});
  for (const ReportedTest& test : list.tests) failure_of(test);
  return 0;
}
