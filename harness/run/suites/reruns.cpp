// A runner that tries a failed test again may write only the pass to its file. That would hide a
// flaky driver, so the failed attempts are taken from what it printed.

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>
#include <string>
#include "harness/run/suites/formats.hpp"
#include "results/names.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Returns the row of the test in a line such as "3/4 Test #3: name .....***Failed", or "".
std::string row_that_ctest_failed(std::string_view line) {
  const std::size_t number = line.find(" #", line.find("Test "));
  const std::size_t start = line.find(": ", number);
  const std::size_t end = line.find(" ...", start);
  if (line.find("***", end) == nowhere || end - start < 2) return "";
  return fmt::format("{0}/{0}", line.substr(start + 2, end - start - 2));
}

/// With -v or -rR, pytest prints "a/b.py::C::test" before or after the word RERUN. Returns that
/// test's row, "a.b.C/test", or "".
std::string row_that_pytest_reran(std::string_view line) {
  constexpr std::string_view word = "RERUN";
  const std::size_t at = line.find(word);
  const std::size_t file_end = line.find(".py::");
  if (at == nowhere || file_end == nowhere) return "";
  const auto id = trimmed(at < file_end ? line.substr(at + word.size()) : line.substr(0, at));
  const std::size_t name = id.rfind("::", id.find('['));
  if (name == nowhere) return "";
  std::string group(id.substr(0, name));
  if (const std::size_t suffix = group.rfind(".py"); suffix != nowhere) group.erase(suffix, 3);
  boost::replace_all(group, "::", ".");
  std::ranges::replace(group, '/', '.');
  return fmt::format("{}/{}", group, id.substr(name + 2));
}

/// Whether the line is like "5 passed, 1 rerun in 0.05s".
bool counts_reruns(std::string_view line) {
  return line.find(" passed, ") != nowhere && line.find(" rerun in ") != nowhere;
}

/// Whether the line shows that xdist ran the tests, whose workers mix their letters of progress.
bool shows_xdist(std::string_view line) {
  return line.starts_with("gw0 ") || line.starts_with("bringing up nodes") ||
         line.ends_with(" items]");
}

/// Whether pytest's progress, a letter for each attempt, has a pass straight after a rerun.
bool progress_shows_late_pass(PrintedLines lines) {
  std::string letters;
  for (const std::string_view line : lines) {
    if (!line.ends_with("%]")) continue;
    for (const std::string_view word : split(line, " []")) {
      if (word.find_first_not_of(".RFEsxX") == nowhere) letters += word;
    }
  }
  return letters.find("R.") != nowhere;
}

}  // namespace

void read_printed_reruns(PrintedLines lines, TestList& list) {
  std::set<std::string> failed_once;
  for (const std::string_view line : lines) {
    failed_once.insert(row_that_ctest_failed(line));
    failed_once.insert(row_that_pytest_reran(line));
  }
  for (ReportedTest& test : list.tests) {
    if (test.status == Status::pass && failed_once.contains(test.name))
      test = {test.name, Status::wrong, passed_on_rerun};
  }
  if (std::ranges::none_of(lines, counts_reruns) ||
      std::ranges::count(list.tests, passed_on_rerun, &ReportedTest::message) > 0)
    return;
  const bool has_failures = std::ranges::any_of(list.tests, is_failure, &ReportedTest::status);
  if (has_failures && std::ranges::any_of(lines, shows_xdist)) {
    const auto names_rerun = [](std::string_view line) {
      return !row_that_pytest_reran(line).empty();
    };
    if (std::ranges::none_of(lines, names_rerun))
      list.note_damage("pytest did not name the tests that it ran again; add R to its option -r");
  } else if (!has_failures || progress_shows_late_pass(lines)) {
    list.unnamed_failure = "a test failed before it passed on a rerun; pytest names it with -rR";
  }
}

}  // namespace clbench::suites
